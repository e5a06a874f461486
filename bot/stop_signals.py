"""The signals that ask the bot to stop. The last is Ctrl+Break, which only Windows has."""

import signal

STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGBREAK") if hasattr(signal, name)]
