// As Playwright's guide to extensions has it: a persistent context for each test, and the id from the worker.
// The guide opens the popup as a tab, which grants no activeTab, so the click goes through DevTools as in Onlooker.
const { test: base, expect, chromium } = require("@playwright/test");

const { BROWSER, SAMPLE, BACKEND_PORT, COUNT } = process.env;
const dist = `${SAMPLE}/dist`;

const test = base.extend({
  context: async ({}, use) => {
    const context = await chromium.launchPersistentContext("", {
      executablePath: BROWSER,
      viewport: null,
      args: [
        `--disable-extensions-except=${dist}`,
        `--load-extension=${dist}`,
        `--host-resolver-rules=MAP localhost:8787 127.0.0.1:${BACKEND_PORT}`,
        "--window-size=1280,800",
      ],
    });
    await use(context);
    await context.close();
  },
  worker: async ({ context }, use) => use(context.serviceWorkers()[0] ?? (await context.waitForEvent("serviceworker"))),
});

for (let number = 0; number < Number(COUNT); number++) {
  test(`Article ${number}`, async ({ context, worker }, info) => {
    const attachScreenshot = async (name, page) => info.attach(name, { body: await page.screenshot(), contentType: "image/png" });
    const [page] = context.pages();
    await page.goto("/article.html");
    await attachScreenshot("opened", page);

    const devtools = await context.browser().newBrowserCDPSession();
    const { targetInfos } = await devtools.send("Target.getTargets", { filter: [{ type: "tab" }] });
    const { targetId } = targetInfos.find(({ url }) => url === page.url());
    await devtools.send("Extensions.triggerAction", { id: new URL(worker.url()).host, targetId });
    const findPopup = () => context.pages().find((each) => each.url().endsWith("/popup.html"));
    await expect.poll(findPopup, { intervals: [10] }).toBeTruthy();
    const popup = findPopup();
    await attachScreenshot("popup", popup);

    await popup.getByRole("button", { name: "Check this page" }).click();
    await attachScreenshot("clicked", popup);
    await expect(popup.getByText("3 weak arguments found.")).toBeVisible();
    await attachScreenshot("found", popup);

    const critical = () => page.evaluate(() => [...(CSS.highlights.get("weak-spots-critical") ?? [])].map(String));
    await expect.poll(critical).toContain("Only a fool would want to wait any longer.");
    await attachScreenshot("highlighted", page);

    const badge = () =>
      worker.evaluate(async () => chrome.action.getBadgeText({ tabId: (await chrome.tabs.query({ active: true }))[0].id }));
    await expect.poll(badge).toBe("3");
  });
}
