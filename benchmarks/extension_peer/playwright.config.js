// The same evidence as Onlooker keeps: JSON and JUnit results, and a trace on failure.
const { PYTHON, SAMPLE, BACKEND_PORT, PAGES_PORT } = process.env;

module.exports = {
  fullyParallel: true,
  reporter: [["line"], ["json", { outputFile: "report.json" }], ["junit", { outputFile: "junit.xml" }]],
  use: { trace: { mode: "retain-on-failure", screenshots: false, sources: false }, baseURL: `http://127.0.0.1:${PAGES_PORT}` },
  webServer: [
    { command: `"${PYTHON}" backend.py`, cwd: SAMPLE, env: { PORT: BACKEND_PORT }, url: `http://127.0.0.1:${BACKEND_PORT}/health` },
    { command: `"${PYTHON}" -m http.server -b 127.0.0.1 -d pages ${PAGES_PORT}`, cwd: SAMPLE, url: `http://127.0.0.1:${PAGES_PORT}` },
  ],
};
