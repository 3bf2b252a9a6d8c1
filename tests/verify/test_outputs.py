"""What a script prints and writes is compared too, and its final results must all be there."""

import re
import shutil
from pathlib import Path

import pytest

from rdiscrim.errors import RDiscrimError
from rdiscrim.migration.port.port_report import compare_port
from rdiscrim.migration.port.port_tests import worth_testing, write_tests_of
from rdiscrim.migration.run.running import Settings, run_script
from rdiscrim.migration.verify.checking import check
from rdiscrim.migration.verify.verification import Verification
from rdiscrim.testing import RecordedPort

pytestmark = pytest.mark.needs_r

SCRIPT = """d <- read.csv("loans.csv")
fit <- MASS::lda(status ~ income + debt, d)
pred <- predict(fit)
tab <- table(d$status, pred$class)
accuracy <- sum(diag(tab)) / sum(tab)
fit
print(accuracy)
cat("Errors in 2027:", sum(pred$class != d$status), "mostly", names(which.max(fit$prior)), "\\n")
print(table(pred$class))
p <- c(0.3, pchisq(105 + accuracy, 1, lower.tail = FALSE))
centre <- mean(pred$x)
dir.create("out"); write.csv(data.frame(id = d$customer, late = pred$posterior[, 1]), "out/scored.csv")
"""
PORT = """import os
import pandas as pd
from scipy.special import chdtr, chdtrc
import rdiscrim as rd

d = rd.read_csv("loans.csv")
fit = rd.lda("status ~ income + debt", d)
pred = rd.predict(fit)
accuracy = (pred.class_ == d.status).mean()
print(f"accuracy {accuracy:.1%}")
print("wrong:", (pred.class_ != d.status).sum(), fit.prior.idxmax())
print(rd.table(pred.class_).to_string())
p = [0.3, chdtrc(1, 105 + accuracy)]
centre = pred.x.to_numpy().mean() + 4e-16
os.makedirs("out")
pd.DataFrame({"id": d.customer, "late": pred.posterior["late"]}).to_csv("out/scored.csv", index=False)
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outputs")
    shutil.copy(Path(__file__).with_name("ports") / "loans.csv", folder)
    (folder / "s.R").write_text(SCRIPT)
    return folder, run_script(folder / "s.R", Settings(60))


def verified(project, changes=(), waived=()):
    folder, ran = project
    text = PORT
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    (folder / "s.py").write_text(text)
    port = compare_port(ran, folder / "s.py", (), Settings(60), {}, 1e-9, waived)
    return Verification(check("s.R", ran), port)


def faulty(found):
    checks = (c for c in found.port.checks if c.differs or (c.unchecked and c.required))
    return {each.expected.label: each.status for each in checks}


def written(project, found, name):
    path = project[0] / name / "test_s.py"
    write_tests_of(found.port, project[1], path, worth_testing(found.port))
    return path


def failing(path, program="../s.py"):
    port = RecordedPort(path.parent / program, path.parent / "data/test_s/variables.json")
    failed = []
    for label in re.findall(r'assert_matches\("(.*)"\)', path.read_text()):
        try:
            port.assert_matches(label)
        except AssertionError:
            failed.append(label)
    return failed


@pytest.fixture(scope="module")
def right(project):
    found = verified(project)
    path = written(project, found, "right")
    return found, path, failing(path)


def test_a_port_need_not_keep_what_lies_between_or_print_what_it_keeps(right):
    found, _, failed = right
    missing = [each.expected.label for each in found.port.checks if not each.passed]
    assert (found.exit_status, missing, failed) == (0, ["tab", "print:6"], []), found


def test_wrong_printing_files_and_tiny_p_values(project, right):
    changes = [("{accuracy:", "{1 - accuracy:"), ("idxmax", "idxmin"), ("chdtrc(", "1 - chdtr("),
               ('["late"]', '["paid"]'), ("table(pred.class_)", "table(d.status)")]  # fmt: skip
    found = verified(project, changes)
    labels = ["print:7", "print:8", "print:9", "p", "out/scored.csv"]
    assert (found.exit_status, list(faulty(found))) == (1, labels), found
    assert [faulty(found)[label] for label in labels[:1] + labels[3:]] == ["mismatch"] * 3
    assert failing(right[1]) == labels


def test_r_s_words_must_not_stand_before_another_number(project):
    swapped = [('print("wrong:",', 'print("Errors in 2027:", 99, "of which wrong:",')]
    assert faulty(verified(project, swapped)) == {"print:8": "mismatch"}


def test_r_s_numbers_on_an_earlier_line_do_not_hide_the_line_with_its_words(project):
    values = "(pred.class_ != d.status).sum(), fit.prior.idxmax()"
    earlier = f'print("Errors in 2027:", 99, "by chance", {values})\nprint("Errors in 2027:",'
    assert faulty(verified(project, [('print("wrong:",', earlier)])) == {}


def test_a_missing_result_is_no_success_unless_it_is_waived(project, right):
    changes = [("out/scored", "scored"), ("centre =", "_ ="), ('print("wrong:"', '("wrong:"'), ("print(rd.t", "(rd.t")]  # fmt: skip
    labels = ["print:8", "print:9", "centre", "out/scored.csv"]
    found = verified(project, changes)
    assert (found.exit_status, faulty(found)) == (2, dict.fromkeys(labels, "missing")), found
    assert failing(written(project, found, "incomplete")) == labels
    assert verified(project, changes, labels).exit_status == 0
    with pytest.raises(RDiscrimError, match="no result 'center'; did you mean centre"):
        verified(project, changes, ["center"])


def test_tests_replace_nothing_that_appeared_meanwhile(project, right):
    path = project[0] / "late" / "test_s.py"
    path.parent.mkdir()
    path.write_text("mine")
    with pytest.raises(RDiscrimError, match="already exists"):
        written(project, right[0], "late")
    assert path.read_text() == "mine"
