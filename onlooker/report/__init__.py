"""One record of a run, and the forms that it takes: console, report.json, JUnit, Allure and a job summary."""
