// Sends the main process's model calls to the scripted model. A packaged app ignores --require in NODE_OPTIONS.
({ require }) => {
  if (process.env.ONLOOKER_REDIRECT) require(JSON.parse(process.env.ONLOOKER_REDIRECT).hook);
}
