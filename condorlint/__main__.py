from condorlint.cli.main import run

run()
