export:
  bars:
    type: csv
    dir: export
