"""The process that draws. It reads jobs and writes their pictures, until its input ends."""

import os
import pickle
import signal
import struct
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from typing import BinaryIO

from bot.draw.picture import Drawing, Picture

#: Before each message, in either direction: the job's number, whether it is slow, and the message's length.
HEADER = struct.Struct("!Q?I")


def message(number: int, is_slow: bool, content: Drawing | Picture | str) -> bytes:
    data = pickle.dumps(content)
    return HEADER.pack(number, is_slow, len(data)) + data


def _send(output: BinaryIO, data: bytes) -> None:
    output.write(data)
    output.flush()


def main() -> None:
    # A stop signals the bot's whole group, while the bot may still have pictures to finish.
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, signal.SIG_IGN)
    # Drawing waits neither for the bot to read an answer, nor for a replay.
    sender, slow_jobs = ThreadPoolExecutor(1), ThreadPoolExecutor(1)

    def draw(number: int, job: bytes) -> None:
        """What fails is answered with its traceback."""
        try:
            answer = pickle.loads(job)()
        except Exception:
            answer = traceback.format_exc()
        sender.submit(_send, sys.stdout.buffer, message(number, False, answer))

    while len(header := sys.stdin.buffer.read(HEADER.size)) == HEADER.size:
        number, is_slow, length = HEADER.unpack(header)
        job = sys.stdin.buffer.read(length)
        if is_slow:
            slow_jobs.submit(draw, number, job)
        else:
            draw(number, job)
    # Nobody is left to read what is still being drawn.
    os._exit(0)


if __name__ == "__main__":
    main()
