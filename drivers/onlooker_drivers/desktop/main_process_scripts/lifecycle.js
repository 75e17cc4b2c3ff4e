// Keeps the switch that stopped this process at its first line from the programs that it starts.
() => {
  for (const words of [process.argv, process.execArgv]) {
    words.splice(0, Infinity, ...words.filter((word) => !word.startsWith("--inspect-brk")));
  }
}
