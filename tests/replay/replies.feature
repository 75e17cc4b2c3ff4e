Feature: Replies

  Scenario: Several messages, and one that is deleted
    When I ask the bot "second-thoughts"
    Then the reply contains "Second part"

  Scenario: Code never spills into the prose around it
    Given Slack fails one of the bot's updates
    And the model would answer:
      """
      Wrap the call, and wait a little longer after each failure. Most faults of a network pass within seconds.

      ```
      def retry(job, attempts=5):
          for attempt in range(attempts):
              try:
                  return job.run()
              except TimeoutError:
                  time.sleep(2 ** attempt)
          raise GaveUp(job)
      ```

      Give up after five tries, and say so in the log. A job that fails for ever should wake somebody.
      """
    When I ask the bot "careless please: how do I retry a job?"
    Then code fences stay balanced

  Scenario: A fence that is open for 20 ms
    When I ask the bot "open-briefly"
    Then code fences stay balanced

  Scenario: Hostile </script><img src=x onerror="window.ran = 1">
    Given the model would answer "</pre></script><script>window.ran = 1</script> and so on"
    When I ask the bot "hostile <img src=x onerror='window.ran = 1'>"
    Then the reply contains "and so on"

  Scenario: A secret
    Given the model would answer "Keep Zq7xK2mV9pLw4RtY8nBc3HdF safe."
    When I ask the bot "spells-a-secret"
    Then the reply contains "that is all"

  Scenario: A form
    When I ask the bot "asks-in-a-form"
    And I click "Open form" in the reply
    Then nothing looks broken

  Scenario: Right on a retry
    When I ask the bot "right-the-second-time"
    Then the reply is "Paris"

  Scenario: Words that should not show
    When I ask the bot "echo It is very simple"
    Then the reply does not contain "simple"

  Scenario: Markup that the project ignores
    When I ask the bot "echo It is $x^2$ and \frac{1}{2}"
    Then nothing looks broken
