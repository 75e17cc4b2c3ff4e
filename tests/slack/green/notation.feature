Feature: Talk about notation

  Scenario: An answer explains escapes, tags and prices
    Given the model would answer:
      """
      Use \n for a line break, or the <br> tag in a page.
      The editor is in C:\new and costs $5 or $10.
      """
    When I ask the bot "relay how to end a line, please"
    Then nothing looks broken
