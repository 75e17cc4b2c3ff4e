Feature: Starts and ends that go wrong

  Scenario: A timer from the first line is waited for
    Fails with: Trial over
    Given the app's data folder has a file "early-timer" with "x"
    And the desktop app is open
    Then I do not see "Trial over"

  Scenario: A second copy stays
    Fails with: there are 2
    Given the app's data folder has a file "no-lock" with "x"
    And the desktop app is open
    When I start a second copy of the desktop app
    Then only one copy of the desktop app is running

  Scenario: A link is dropped
    Fails with: notes://today
    Given the app's data folder has a file "deaf" with "x"
    And the desktop app is open
    When I open the link "notes://today"
    Then I see "notes://today"

  Scenario: It asks for a relaunch and never ends
    Fails with: it has not started anew
    Given the desktop app is open
    When I choose "Promise a relaunch" from the application menu
    Then the desktop app has relaunched itself

  Scenario: A relaunch is not quitting
    Fails with: it is still running
    Given the desktop app is open
    When I choose "Relaunch" from the application menu
    Then the desktop app has quit

  Scenario: A restart that a dialog holds up
    Fails with: refused to quit, after a dialog that said "Discard the draft?"
    Given the desktop app is open
    Then I see "Start 1"
    When I choose "Guard the draft" from the application menu
    And I restart the desktop app
