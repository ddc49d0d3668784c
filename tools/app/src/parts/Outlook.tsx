/** What the fans will do, in a picture and in words. It stays in view beside the form. */
import { useRef } from "preact/hooks";
import type { Response, Setup } from "../engine/types";
import { Fold, Lines, Problems, SidePanel, sentence } from "./controls";
import { LineChart } from "./LineChart";

function Picture({ response: { across, speeds, fans } }: { response: Response }) {
  const lines = fans.flatMap(({ fan, rising, falling }) => [
    { name: sentence(falling.length ? `${fan}, going up` : fan), points: rising },
    ...(falling.length ? [{ name: sentence(`${fan}, coming down`), points: falling }] : []),
  ]);
  const along = lines.flatMap((line) => line.points.map(([x]) => x));
  if (!lines.length) return null;
  return (
    <LineChart
      title={`Fan speed against ${across}`}
      lines={lines}
      across={{ label: across, span: [Math.min(...along), Math.max(...along)] }}
      up={{ labels: speeds, span: [0, 1] }}
    />
  );
}

export function Outlook({ setup }: { setup: Setup }) {
  const lastValid = useRef(setup);
  if (setup.valid) lastValid.current = setup;
  const { response, explanation } = lastValid.current;
  const [first, ...others] = Object.entries(explanation);
  const error = setup.problems.find((problem) => !problem.warning);
  return (
    <SidePanel title="What the fans will do" pinned>
      {error && <Problems problems={[error]} />}
      {error && first && <p>Until that is put right, this is out of date.</p>}
      <div class={error ? "outlook stale" : "outlook"}>
        {response && <Picture response={response} />}
        {first && <Lines lines={first[1]} />}
        {others.map(([title, lines]) => (
          <Fold key={title} title={title}>
            <Lines lines={lines} />
          </Fold>
        ))}
      </div>
    </SidePanel>
  );
}
