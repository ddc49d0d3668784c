"""radfan's host side. Programs use `radfan_tools.api`.

Data flows down this list, and each layer imports only those before it:

    schema    what can be set: units, inputs, outputs, chips
    presets   what each vehicle does with that
    config    a user's text, checked, explained and compiled
    logs      a user's drive
    sim       the firmware on the `fake` chip, fed by a drive or by a model car
    report, diagram, protocol    a run as a page; the wiring; a real board, over any byte stream
    host      what needs an operating system: serial ports, threads and other programs
    api, commands    for programs; for people
"""
