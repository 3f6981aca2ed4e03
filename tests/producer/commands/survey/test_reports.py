"""The page in Chromium and the metrics in promtool, with names that could break them."""

import json
import re

import pytest
from package.commands import run
from producer.commands.survey.conftest import Surveyed
from producer.commands.survey.estate import numbered
from support import BUILD, ROOT
from support.browser import load_page
from support.tools import install

KEY = "<img src=/probe>\x1b[2J"
GROUP = '</td><script>"\\ }\n\x1b[31m$(id)'
TOPIC = "-rf._--html"
RULES = ROOT / "examples" / "prometheus" / "keyway.rules.yml"


@pytest.fixture(scope="module")
def reports(kafka, keyway, tmp_path_factory):
    survey, directory = Surveyed(kafka, keyway), tmp_path_factory.mktemp("reports")
    kafka.commit(GROUP, survey.topic(TOPIC, 6, [KEY] * 700 + numbered(300)), [1] * 6)
    survey.topic("wide", 200, numbered(5000))
    survey.topic("void", 1)
    flags = ["--html", directory / "survey.html", "--prometheus", directory / "keyway.prom"]
    return survey, survey("-t", "absent", *flags).stdout, directory


def promtool(*arguments, **options):
    install("metrics")
    return run(BUILD / "tools/promtool/usr/bin/promtool", *arguments, **options)


def test_the_terminal_and_json_get_no_control_character(reports):
    survey, text, _ = reports
    assert not re.search("[\x00-\x09\x0b-\x1f]", text + survey("--json").stdout)
    assert "\\x1b[2J" in text and "\\x1b[31m" in text
    assert survey.rows()[TOPIC]["groups"][0]["name"] == GROUP


def test_the_page_stands_alone_and_draws_each_partition(reports):
    survey, _, directory = reports
    page, requests = load_page(directory / "survey.html")
    assert requests == ["/survey.html"] and page.tags.isdisjoint({"script", "img"})
    assert "<img src=/probe>" in page.sections[None] and "</td><script>" in page.sections[None]
    assert [row[0] for row in page.rows[None][1:]] == ["NOT READ", "WARNING", "ok", "empty"]
    drawn = [
        re.findall(r"M(\d+) 30v-([\d.]+)", path) for name, path in page.attributes if name == "d"
    ]
    for bars, name in zip(sorted(drawn, key=len), (TOPIC, "wide"), strict=True):
        loads = survey.rows()[name]["records_per_partition"]
        scale = 30 / max(*loads, 2 * sum(loads) / len(loads))
        assert [int(at) for at, _ in bars] == list(range(len(loads)))
        assert [float(bar) for _, bar in bars] == pytest.approx(
            [scale * n for n in loads], abs=0.06
        )


def test_promtool_accepts_the_metrics_and_no_label_has_a_key(reports):
    survey, _, directory = reports
    metrics = (directory / "keyway.prom").read_text()
    promtool("check", "metrics", input=metrics)
    assert "probe" not in metrics and "key-" not in metrics and "\x1b" not in metrics
    assert f'keyway_topic_hottest_key_ratio{{topic="{survey.prefix}{TOPIC}"}} 0.7\n' in metrics
    assert 'keyway_topic_checked{topic="absent"} 0\n' in metrics
    assert not list(directory.glob("*.part"))


def test_the_rules_fire_on_a_surveys_own_metrics(reports):
    survey, _, directory = reports
    promtool("check", "rules", RULES)
    lines = (directory / "keyway.prom").read_text().splitlines()
    series = [line.rpartition(" ") for line in lines if line.startswith("keyway_findings")]
    firing = [
        'ALERTS{alertname="KafkaTopicNeedsAttention",alertstate="firing",kind="hot_key",'
        f'severity="warning",topic="{survey.prefix}{TOPIC}"}}',
        'ALERTS{alertname="KeywaySurveyIsIncomplete",alertstate="firing",kind="not_read",'
        'severity="warning",topic="absent"}',
        'ALERTS{alertname="KeywaySurveyIsStale",alertstate="firing",severity="warning"}',
    ]
    samples = [{"labels": each, "value": 1} for each in firing]
    test = {
        "interval": "1m",
        "input_series": [{"series": name, "values": f"{value}+0x90"} for name, _, value in series],
        "promql_expr_test": [{"expr": "ALERTS", "eval_time": "80m", "exp_samples": samples}],
    }
    (directory / "test.json").write_text(json.dumps({"rule_files": [str(RULES)], "tests": [test]}))
    promtool("test", "rules", directory / "test.json")
