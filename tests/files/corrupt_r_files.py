"""Reads seeded corruptions of R's files under a memory cap. Any error but ours ends it."""

import gzip
import io
import random
import resource
import sys
import warnings
from pathlib import Path

import rdiscrim as rd

FIXTURES = Path(__file__).with_name("from_r")
SPARE_BYTES = 1 << 30
WORDS = [-1, 0, 1, 2, 6, 13, 14, 16, 19, 21, 238, 254, 255, 511, 2**31 - 1, -(2**31), 10**6]


def corrupted(content, rng):
    if rng.random() < 0.1:
        return content[: rng.randrange(len(content))]
    content = bytearray(content)
    for _ in range(rng.choice([1, 1, 1, 2, 5])):
        at = rng.randrange(len(content))
        if rng.random() < 0.5:
            content[at] = rng.randrange(256)
        else:
            at = content.find(b"\0\0\0", at)
            content[at : at + 4] = rng.choice(WORDS).to_bytes(4, signed=True)
    return bytes(content)


def main(count):
    warnings.simplefilter("ignore")
    packed = [path.read_bytes() for path in sorted(FIXTURES.glob("*.rds"))]
    contents = [*map(gzip.decompress, packed), packed[0]]
    new = rd.read_rds(FIXTURES / "data.rds")["frame"]
    rd.read_rds(FIXTURES / "lda.rds").predict(new)
    if sys.platform == "linux":
        used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + SPARE_BYTES,) * 2)
    refused = 0
    for seed in range(count):
        rng = random.Random(seed)
        try:
            found = rd.read_rds(io.BytesIO(corrupted(rng.choice(contents), rng)))
            if isinstance(found, rd.Fit):
                found.predict(new if "~" in found.call else new[["a", "b"]])
        except rd.RDiscrimError:
            refused += 1
    print(count - refused, refused)


if __name__ == "__main__":
    main(int(sys.argv[1]))
