const { app, BrowserWindow, nativeTheme } = require("electron");

const atStart = nativeTheme.shouldUseDarkColors;
app.whenReady().then(async () => {
  nativeTheme.themeSource = "system";
  const window = new BrowserWindow({ width: 1000, height: 700 });
  const tell = (text) => window.webContents.executeJavaScript(`say("${text}")`);
  await window.loadFile("page.html");
  if (atStart) tell(`Native dark, following the ${nativeTheme.themeSource}`);
  nativeTheme.on("updated", () => tell(`Native turned ${nativeTheme.shouldUseDarkColors ? "dark" : "light"}`));
});
