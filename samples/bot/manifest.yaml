display_information:
  name: Sample bot
features:
  app_home:
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  assistant_view:
    assistant_description: Streams a language model's answers.
  bot_user:
    display_name: sample-bot
  slash_commands:
    - command: /agent
      description: Ask the agent
      usage_hint: your question
oauth_config:
  scopes:
    bot:
      - app_mentions:read
      - assistant:write
      - channels:history
      - chat:write
      - commands
      - files:write
      - groups:history
      - im:history
      - users:read
settings:
  event_subscriptions:
    bot_events:
      - agent_session_stopped
      - app_mention
      - assistant_thread_started
      - message.channels
      - message.groups
      - message.im
  interactivity:
    is_enabled: true
  socket_mode_enabled: true
