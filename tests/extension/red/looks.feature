Feature: Screens that are not as approved

  Scenario: Another colour
    Fails with: it differs in
    Given the page "clock.html?red" is open
    Then the screen looks like the approved picture "clock" within 0.1%, apart from "Time"

  Scenario: A small change is inside a tolerance, and outside none
    Fails with: it differs in
    Given the page "clock.html?dot" is open
    Then the screen looks like the approved picture "clock" within 0.1%, apart from "Time"
    And the screen looks like the approved picture "clock" apart from "Time"

  Scenario: Another size
    Fails with: it is 400 by
    Given the page "clock.html?wide" is open
    Then the screen looks like the approved picture "parts/card" in the "Card" region apart from "Time"

  Scenario: No picture
    Fails with: no such picture has been approved
    Given the page "plain.html" is open
    Then the screen looks like the approved picture "plain"

  Scenario: A mask that names nothing
    Fails with: "Weather" cannot be left out
    Given the page "clock.html" is open
    Then the screen looks like the approved picture "clock" apart from "Weather"
