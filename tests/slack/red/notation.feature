Feature: Notation that Slack does not draw

  Scenario: Line breaks show as a backslash and n
    Fails with: [escaped-newlines]
    Given the model would answer:
      """
      Pack a coat.\n\nIt will rain.
      """
    When I ask the bot "relay the forecast, please"
    Then nothing looks broken

  Scenario: LaTeX and HTML show raw
    Fails with: [raw-latex]
    Fails with: [raw-html]
    Given the model would answer "The area is $r^2$ times pi.<br>Round it up."
    When I ask the bot "relay the formula, please"
    Then nothing looks broken
