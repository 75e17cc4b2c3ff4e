// Started early, so that Allure is loaded by the time a run ends. The job arrives on standard input.
import { json } from "node:stream/consumers";
import { AllureReport, resolveConfig } from "@allurereport/core";
import AwesomePlugin from "@allurereport/plugin-awesome";

const { config, options, files } = await json(process.stdin);
const resolved = await resolveConfig(config, { plugins: {} });
const plugin = { id: "awesome", enabled: true, options, plugin: new AwesomePlugin(options) };
const report = new AllureReport({ ...resolved, plugins: [plugin] });
await report.start();
for (const file of files) await report.readFile(file);
await report.done();
