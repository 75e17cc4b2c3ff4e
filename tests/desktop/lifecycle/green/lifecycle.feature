Feature: Odd but sound ways to start and end

  Scenario: A dialog before the first window takes its answer, and one after a restart does too
    Given the app's data folder has a file "licence" with "x"
    And I will answer "Accept" in the message dialog
    And the desktop app is open
    Then a message dialog said "Accept?"
    Given I will answer "Accept" in the message dialog
    When I restart the desktop app
    Then I see "Start 2"

  Scenario: Error boxes that steps expect, and a child process that does not wait for a debugger
    Given the app's data folder has a file "early-error-box" with "x"
    And the desktop app is open
    Then a message dialog said "The licence has expired"
    Given I will answer "Retry" in the message dialog
    When I choose "Error message" from the application menu
    Then I see "Retried"
    When I choose "Fork" from the application menu
    Then I see "Child ended"

  Scenario: A refused quit is not a crash
    Given the desktop app is open
    When I choose "Guard the draft" from the application menu
    And I choose "Quit" from the application menu
    Then a message dialog said "Discard the draft?"
    And I see "Start 1"
    Given I will answer "Discard" in the message dialog
    When I restart the desktop app
    Then I see "Start 2"

  Scenario: An app that never agrees to quit is restarted
    Given the desktop app is open
    When I choose "Stay" from the application menu
    And I restart the desktop app
    Then I see "Start 2"

  Scenario: Electron's own Quit needs no check
    Given the desktop app is open
    When I choose "Quit" from the application menu
    Then the app's data folder has no file "done"

  Scenario: Closing the last window needs no check
    Given the desktop app is open
    When I close the "Main" window
    Then the app's data folder has no file "done"

  Scenario: Links reach an app that is started for them, that runs, and that has quit
    When I open the link "notes://today"
    Then I see "Start 1 with [notes://today]. Last: notes://today"
    When I open the link "notes://find?words=a b&in={node}"
    Then I see "Handed notes://find?words=a%20b&in=%7Bnode%7D"
    When I start a second copy of the desktop app
    Then only one copy of the desktop app is running
    When I choose "Save" from the application menu
    Then the desktop app has quit
    When I open the link "notes://later"
    Then I see "Start 2 with [notes://later]"

  Scenario: With no lock, a link opens in a new copy, and the first goes on when that quits
    Given the app's data folder has a file "no-lock" with "x"
    And the desktop app is open
    When I open the link "notes://today"
    Then I see "Start 2 with [notes://today]"
    When I choose "Quit" from the application menu
    Then only one copy of the desktop app is running
    And I see "Start 1"

  Scenario: An app is followed when it relaunches itself before its window, at once, and with other arguments
    Given the app's data folder has a file "first-run" with "x"
    And the desktop app is open
    Then the desktop app has relaunched itself
    When I choose "Relaunch" from the application menu
    Then I see "Start 2"
    And the desktop app has relaunched itself
    When I choose "Relaunch in French" from the application menu
    Then the desktop app has relaunched itself
    And I see "Start 3 with [bonjour]"
