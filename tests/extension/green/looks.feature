Feature: Approved pictures

  Scenario: A masked part may change
    Given the page "clock.html" is open
    Then the screen looks like the approved picture "clock" within 0.1%, apart from "Time"

  Scenario: A region is compared alone
    Given the page "clock.html" is open
    Then the screen looks like the approved picture "parts/card" in the "Card" region apart from "Time"
