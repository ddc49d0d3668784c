// A script of its own, so that it loads while Python starts.
import Plotly from "plotly.js-basic-dist-min";

window.Plotly = Plotly;
