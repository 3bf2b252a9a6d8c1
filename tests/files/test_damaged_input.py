"""Damaged input gives a result or our own error, and nothing else."""

import io
import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

import rdiscrim as rd
from tests.files.test_readers import ROWS, SAVED, workbook
from tests.formula.test_design import ATOMS, frame
from tests.problems import outcome

MODEL = (Path(__file__).with_name("format_1") / "lda.json").read_bytes()
DATA = frame(1, 40)
PIECES = [
    *(bytes([byte]) for byte in b",;\t \n\r\"'\\#.-e0{}[]:\x00\xff"),
    b"NA",
    b"null",
    b"1e999",
    "待".encode(),
    b"",
]
TOKENS = [*ATOMS, *["+", "-", "*", "/", ":", "^", "(", ")", ",", ".", "~", "$", "=", "==", "<", "&", "|", "!", "`", "'", "0", "1", "2", "1e308", "NA", "TRUE", "T", "y", "%in%", "%%", "'u'", "Inf"],
          *["I(", "log(", "poly(", "scale(", "cbind(", "c(", "ifelse(", "factor(", "ordered(", "is.na(", "levels=", "labels=", "degree=", "center="]]  # fmt: skip


@st.composite
def damaged(draw, content):
    content = content if isinstance(content, bytes) else content.encode()
    content = content[: draw(st.sampled_from([len(content), len(content), 300, 90, 40]))]
    for _ in range(draw(st.integers(1, 6))):
        at = draw(st.integers(0, len(content)))
        content = (
            content[:at]
            + draw(st.sampled_from(PIECES))
            + content[at + draw(st.sampled_from([0, 1, 9, 70])) :]
        )
    return content


def fitted_or_refused(data):
    if not isinstance(data, rd.RDiscrimError):
        data, _ = outcome(rd.lda, "类别 ~ .", data)
    return isinstance(data, rd.RDiscrimError | rd.LDAFit)


@given(
    st.sampled_from(list(SAVED.values())).flatmap(damaged)
    | st.lists(st.sampled_from(PIECES)).map(b"".join),
    st.sampled_from([None, True, False]),
)
@settings(max_examples=600)
def test_text_files(content, header):
    for reader in (rd.read_csv, rd.read_table):
        assert fitted_or_refused(outcome(reader, io.BytesIO(content), header)[0])


@given(st.data())
def test_workbooks(data):
    file = io.BytesIO()
    workbook(ROWS)[0].save(file)
    content = bytearray(file.getvalue())
    content[data.draw(st.integers(0, 4000))] ^= data.draw(st.integers(1, 255))
    assert fitted_or_refused(outcome(rd.read_excel, io.BytesIO(content))[0])


def expressions(inner):
    call = st.sampled_from([token for token in TOKENS if token.endswith("(") and len(token) > 1])
    operator = st.sampled_from(["+", "-", "*", "/", ":", "^", "==", "<", "&", "|", "%in%", "%%"])
    return st.builds(
        "{}{})".format, call, st.lists(inner, min_size=1, max_size=3).map(", ".join)
    ) | st.builds("{} {} {}".format, inner, operator, inner)


@given(
    st.lists(st.sampled_from(TOKENS), max_size=8).map(" ".join)
    | st.recursive(
        st.sampled_from([*ATOMS, "0", "2", "NA", "TRUE", "'u'", "Inf", "1e308"]),
        expressions,
        max_leaves=5,
    )
    | st.text(max_size=12)
)
@settings(max_examples=1000)
def test_formulas_and_subsets(text):
    for formula, subset in ((f"y ~ {text}", None), (f"{text} ~ a", None), ("y ~ a", text)):
        result, _ = outcome(lambda f=formula, s=subset: rd.lda(f, DATA, subset=s).predict(DATA[:3]))
        assert isinstance(result, rd.RDiscrimError | rd.Prediction)


@given(damaged(MODEL))
@settings(max_examples=300)
def test_saved_models(content):
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(content)
        result, _ = outcome(lambda: rd.load(file.name).predict(rd.datasets.iris()))
    assert isinstance(result, rd.RDiscrimError | rd.Prediction)
