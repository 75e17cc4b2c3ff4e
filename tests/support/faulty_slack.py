"""Projects that point at the bot in tests/slack/bot, whose behaviour the prompt chooses."""

from support.projects import REPO, Project

HERE = REPO / "tests" / "slack"
CATALOG = REPO / "features" / "slack"


def project_with_test_bot(root, settings=""):
    """`settings` are more lines for [slack]."""
    bot = HERE / "bot" / "app.py"
    return Project(root, f'[slack]\ncommand = ["{{python}}", "-B", \'{bot}\']\nconversations = 48\n{settings}')


def project_with_sample_bot(root, style):
    sample = REPO / "samples" / "bot"
    return Project(
        root,
        f"""
        [slack]
        command = ["{{python}}", '{sample / "app.py"}']
        manifest = '{sample / "manifest.yaml"}'
        env = {{ STREAM_STYLE = "{style}", MODEL_TIMEOUT = "8" }}
        conversations = 48
        """,
    )
