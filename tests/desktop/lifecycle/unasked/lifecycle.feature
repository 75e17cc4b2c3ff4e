Feature: Faults that no step looks for

  Scenario: main spins
    Given the desktop app is open
    When I choose "Spin" from the application menu
    Then the file "done" in the app's data folder contains "done"

  Scenario: main blocks
    Given the desktop app is open
    When I choose "Block" from the application menu
    Then I do not see "Error"

  Scenario: error box
    Given the desktop app is open
    When I choose "Error box" from the application menu
    Then I see "Synced"

  Scenario: other error box
    Given the app's data folder has a file "early-error-box" with "x"
    And the desktop app is open
    When I choose "Error message" from the application menu
    Then a message dialog said "The licence has expired"
    And I see "Retried"

  Scenario: early error
    Given the app's data folder has a file "early-throw" with "x"
    And the desktop app is open
    Then I see "Start 1"

  Scenario: preload
    Given the desktop app is open
    When I choose "Help" from the application menu
    Then I see "How to" in the "Help" window

  Scenario: quits
    Given the desktop app is open
    When I choose "Save" from the application menu
    Then the file "done" in the app's data folder contains "done"

  Scenario: killed
    Given the desktop app is open
    When I choose "Kill" from the application menu
    Then I see "Saved"

  Scenario: no start
    Given the app's data folder has a file "fatal" with "x"
    And the desktop app is open
    Then I see "Start 1"

  Scenario: declined at the start
    Given the app's data folder has a file "licence" with "x"
    And the desktop app is open
    Then I see "Start 1"

  Scenario: no link
    When I open the link "--no-such-switch"
    Then I see "Start 1"
