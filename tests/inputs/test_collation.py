"""The order of text levels in each locale, and the refusals while none is chosen."""

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim.inputs.labels import as_factor
from rdiscrim.resources import shipped
from rdiscrim.testing import assert_matches
from tests.commands import run, run_json

LABEL_SETS = [
    "男 女",
    " 破产 正常",
    " 高 中 低",
    " 是 否",
    " 好 坏",
    " 优 良 中 差",
    " 合格 不合格",
    " 阳性 阴性",
    " 良性 恶性",
    "\n违约 未违约",
    " 东部 中部 西部",
    " 城镇 农村",
    " 已婚 未婚 离异",
    " 小学 初中 高中 本科 硕士 博士",
    " 一类 二类 三类 四类",
    "\n甲 乙 丙 丁",
    " 春 夏 秋 冬",
    " 上涨 下跌",
    " 患病 健康",
    " 实验组 对照组",
    " 有 无",
    " 存活 死亡",
    " 银行 银河 行业 航空",
    "\n北京 上海 天津 重庆 沈阳 厦门 长沙 成都 西藏 崇明 深圳",
    " 重庆 重要 虫 崇 沈阳 沈 神 藏文 藏 葬",
    "\nA类 B类 其他 1级 a类",
    " ST 非ST *ST",
    " 第1组 第10组 第2组 第一组",
    " 高（优） 高(良) 高 高1",
    " 破產 正常 臺北 龍",
    "\n〇 一 ⼀ 零",
    " ā á ǎ à a ǖ ü u ǜ Ā mǎ mā ma",
]
WORDS = " ".join(LABEL_SETS).split()
BOTH = "Chinese locale.*set_collation.*or "


def sorted_in_r(R, locale, words):
    code = 'icuSetCollate(locale = l); found <- sort(x); icuSetCollate(locale = "en_US"); found'
    return R.eval(code, l=locale, x=words)


@pytest.mark.parametrize(("ours", "theirs"), [("zh_CN", "zh_CN"), ("C", "ASCII")])
def test_labels_sort_as_in_r(R, ours, theirs):
    rng, alphabet = np.random.default_rng(0), [*"".join(WORDS), *" _-.é"]
    mixed = {"".join(rng.choice(alphabet, rng.integers(1, 4))) for _ in range(3000)}
    words = sorted({*WORDS, *mixed})
    rd.set_collation(ours)
    assert as_factor(words).levels == sorted_in_r(R, theirs, words)


def test_every_common_character_sorts_as_in_r(R):
    """Versions of ICU choose different readings for a few characters that have several."""
    codes = (bytes([row, cell]) for row in range(0xB0, 0xF8) for cell in range(0xA1, 0xFF))
    characters = [c for code in codes if (c := code.decode("gb2312", "ignore")) > "\u4dff"]
    rd.set_collation("zh_CN")
    ranks = as_factor(sorted_in_r(R, "zh_CN", characters)).codes
    version = (shipped("data") / "pinyin_order.txt").read_text(encoding="utf-8").split()[1]
    same_version = R.eval('extSoftVersion()[["ICU"]]') == version
    assert len(ranks) == 6763
    assert (np.diff(ranks) < 0).sum() <= (0 if same_version else 150)


@pytest.fixture
def data():
    x = np.random.default_rng(1).normal(size=40) + np.repeat([0, 1], 20)
    return pd.DataFrame({"x": x, "g": np.repeat(["破产", "正常"], 20), "y": x > 0.5})


def test_models_are_those_of_r_in_a_chinese_locale(R, data):
    code = """icuSetCollate(locale = "zh_CN"); d$g <- factor(d$g); icuSetCollate(locale = "en_US")
        list(predict(lda(g ~ x, d, prior = c(.1, .9)))$posterior, coef(glm(g ~ x, binomial, d)))"""
    posterior, coefficients = R.eval(code, d=data)
    rd.set_collation("zh_CN")
    assert_matches(rd.lda("g ~ x", data, prior=[0.1, 0.9]).predict().posterior, posterior)
    assert_matches(rd.glm("g ~ x", "binomial", data).coefficients, coefficients)


TWO_CLASSES = {
    "method": "cv",
    "number": 2,
    "summaryFunction": "twoClassSummary",
    "classProbs": True,
}
BY_ORDER = {
    "prior": lambda d: rd.lda("g ~ x", d, prior=[0.1, 0.9]),
    "prior in a Series": lambda d: rd.qda(d[["x"]], d.g, prior=pd.Series([0.1, 0.9])),
    "factor()": lambda d: rd.lda("factor(g) ~ x", d, prior=[0.1, 0.9]),
    "update": lambda d: rd.update(rd.lda(d[["x"]], d.g), prior=[0.1, 0.9]),
    "predict": lambda d: rd.lda("g ~ x", d).predict(prior=[0.1, 0.9]),
    "cost": lambda d: rd.lda("g ~ x", d).predict(cost=[[0, 5], [1, 0]]),
    "glm": lambda d: rd.glm("g ~ x", "binomial", d),
    "roc": lambda d: rd.roc(d.g, d.x),
    "positive": lambda d: rd.confusion_matrix(d.g, d.g),
    "blong": lambda d: rd.distinguish.bayes(d[["x"]], d.g),
    "labels": lambda d: rd.lda("factor(g, labels = c('a', 'b')) ~ x", d),
    "codes": lambda d: rd.lda("y ~ as.numeric(factor(g))", d),
    "train": lambda d: rd.train("g ~ x", d, method="lda", prior=[0.1, 0.9]),
    "Sens": lambda d: rd.train("g ~ x", d, method="lda", trControl=rd.train_control(**TWO_CLASSES)),
    "Dask": lambda d: rd.lda("g ~ x", dd.from_pandas(d, 2), prior=[0.1, 0.9]),
    "Dask by x": lambda d: rd.lda(dd.from_pandas(d[["x"]], 2), d.g, prior=[0.1, 0.9]),
}


@pytest.mark.parametrize("call", BY_ORDER.values(), ids=BY_ORDER)
def test_a_call_that_hangs_on_the_order_needs_it_settled(call, data):
    with pytest.raises(rd.RDiscrimError, match=BOTH):
        call(data)
    call(data.assign(g=pd.Categorical(data.g, ["正常", "破产"])))
    call(data.assign(g=data.g.map({"破产": "不良", "正常": "正常"})))  # both locales agree
    rd.set_collation("en_US")
    call(data)


def test_numbers_that_no_order_changes_are_taken(data):
    fit = rd.lda("g ~ x", data, prior={"破产": 0.1, "正常": 0.9})
    assert fit.prior["破产"] == 0.1
    plain = fit.predict(prior=[0.5, 0.5], cost=[[0, 1], [1, 0]])
    assert plain.class_.equals(rd.lda("g ~ x", data).predict().class_)
    assert rd.roc(data.g, data.x, levels=["破产", "正常"]).levels == ["破产", "正常"]


def test_a_factor_that_our_reader_sorted_is_no_choice(data, scratch):
    data.to_csv("d.csv", index=False)
    read = rd.read_csv("d.csv", strings_as_factors=True).iloc[1:].copy()
    with pytest.raises(rd.RDiscrimError, match=BOTH):
        rd.glm("g ~ x", "binomial", read)
    rd.set_collation("zh_CN")
    with pytest.raises(rd.RDiscrimError, match="before set_collation chose zh_CN"):
        rd.glm("g ~ x", "binomial", read)
    assert rd.read_csv("d.csv", strings_as_factors=True).g.cat.categories[0] == "破产"


@pytest.mark.parametrize("fitted_in", [None, "zh_CN"])
def test_a_saved_model_predicts_the_same_in_any_collation(fitted_in, data, scratch):
    data["h"] = ["高", "中", "低", "中"] * 10
    rd.set_collation(fitted_in)
    fit = rd.lda("g ~ x + I(h < '高')", data)
    expected = fit.predict(data).posterior
    fit.save("m.json")
    for locale in (None, "zh_CN", "en_US", "C"):
        rd.set_collation(locale)
        pd.testing.assert_frame_equal(rd.load("m.json").predict(data).posterior, expected)


def test_the_command_takes_a_collation(data, scratch):
    data.to_csv("d.csv", index=False)
    words = "fit", "d.csv", "g ~ x", "--prior", "0.1,0.9"
    assert "--collation" in run(*words).stderr
    run_json(*words, "--collation", "zh_CN", "--save", "m.json")
    assert rd.load("m.json").prior["破产"] == pytest.approx(0.1)


def test_an_unknown_locale_is_refused():
    with pytest.raises(rd.RDiscrimError, match="one of 'zh_CN', 'en_US', 'C'"):
        rd.set_collation("sv_SE")
