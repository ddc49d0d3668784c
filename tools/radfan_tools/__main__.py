from radfan_tools.cli import main

main()
