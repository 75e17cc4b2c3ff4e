// Stands for the system's dark or light mode, which `nativeTheme` and every page follow unless the app sets its own.
({ electron }) => {
  let apply;
  let system;

  function takeOver() {
    const theme = electron.nativeTheme;
    const real = [theme, Object.getPrototypeOf(theme)].map((each) => Object.getOwnPropertyDescriptor(each, "themeSource")).find(Boolean);
    let chosen = theme.themeSource;
    apply = () => real.set.call(theme, chosen === "system" ? system : chosen);
    Object.defineProperty(theme, "themeSource", {
      get: () => chosen,
      set: (source) => void ((chosen = source), apply()),
    });
    apply();
  }

  return {
    setColourScheme(scheme) {
      system = scheme;
      if (apply) apply();
      else takeOver();
    },
  };
}
