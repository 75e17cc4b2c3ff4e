Feature: Formatting shows as formatting, never as markers

  Scenario: Bold, italics and strikethrough
    Given the model would answer "Portugal has **Lisbon**, Spain has *Madrid*, and Brazil had ~~Rio~~."
    When I ask the bot "Name the capital of Portugal in bold, of Spain in italics, and Brazil's former one struck through."
    Then the reply shows "Lisbon" in bold
    And the reply shows "Madrid" in italics
    And the reply shows "Rio" struck through
    And nothing looks broken

  Scenario: A heading, a list and a quote
    Given the model would answer:
      """
      ## Mars

      - Phobos
      - Deimos

      > The Red Planet
      """
    When I ask the bot "Make the fourth planet a heading, list its moons, and put its nickname in a block quote."
    Then the reply shows "Mars" as a heading
    And the reply shows "Phobos" as a list item
    And the reply shows "Deimos" as a list item
    And the reply shows "Red Planet" as a quote
    And nothing looks broken

  Scenario: A link
    Given the model would answer "That is [Python](https://www.python.org)."
    When I ask the bot "Which language did Guido van Rossum create? Link its name to its home page."
    Then the reply links "Python" to "https://www.python.org"
    And nothing looks broken

  Scenario: Markers inside code are left alone
    Given the model would answer:
      """
      It is `2 ** 8`:

      ```python
      # a comment, not a heading
      print(2 ** 8)
      ```
      """
    When I ask the bot "Write two to the eighth in Python with spaces, inline, and then print it in a code block."
    Then the reply shows "2 ** 8" as code
    And the reply shows "print(2 ** 8)" in a code block
    And nothing looks broken

  Scenario: Angle brackets and ampersands show as themselves
    Given the model would answer "In C that is a < b && c > d."
    When I ask the bot "In C, with spaces and no brackets: a is less than b, and c is greater than d."
    Then the reply contains "a < b && c > d"
    And nothing looks broken

  Scenario: Emoji and Japanese survive
    Given the model would answer "日本の首都は**東京**です。🗼"
    When I ask the bot "In Japanese, name Japan's capital in bold, and add the emoji of its tower."
    Then the reply shows "東京" in bold
    And the reply contains "🗼"
    And nothing looks broken

  Scenario: A table lines up, wide characters included
    Given the model would answer:
      """
      | Country | Capital | Local name |
      |---|---|---|
      | Japan | Tokyo | 東京 |
      | 中国 | 北京 | Beijing |
      | France | Paris | Paris |
      """
    When I ask the bot "Make a table of the capitals of Japan, China and France, with their local names."
    Then the reply has a table whose columns line up
    And the reply contains "東京"
    And nothing looks broken

  Scenario: A direct message is formatted as a thread is
    Given the model would answer "Austria has **Vienna**, whose code is `VIE`."
    When I ask the bot "Name Austria's capital in bold, and its airport code as code." in a direct message
    Then the reply shows "Vienna" in bold
    And the reply shows "VIE" as code
    And nothing looks broken
