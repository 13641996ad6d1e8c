"""``python -m rfdual`` is the rfdual command."""

from rfdual.cli.main import main

raise SystemExit(main())
