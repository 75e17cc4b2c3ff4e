Feature: Desktop checks go red on a faulty app

  Background:
    Given the desktop app is open

  Scenario: A window that never opens
    Fails with: "Faulty" at data:
    Then the "Settings" window is open

  Scenario: A window that is made but never shown
    Fails with: "Unseen" at
    Fails with: (hidden)
    When I choose "Unseen" from the application menu
    And the app has loaded a page titled "Unseen"
    Then the "Unseen" window is open

  Scenario: A window that stays
    Fails with: no "Fault*" window
    Then the "Fault*" window is closed

  Scenario: Two windows of one title
    Fails with: 2 windows could be meant
    When I choose "Twins" from the application menu
    Then I see "neither" in the "Twin" window

  Scenario: A crash is not quitting
    Fails with: exited with code 70
    When I choose "Crash" from the application menu
    Then the desktop app has quit

  Scenario: A menu item in the wrong state
    Fails with: it is disabled and not ticked
    Then "View > Zoom" is enabled in the application menu

  Scenario: A menu item that is not there
    Fails with: it has no such item
    Fails with: View > Ruler
    Then I see "Welcome"
    When I choose "View > Rulers" from the application menu

  Scenario: A message that says something else
    Fails with: they said: "Really?"
    When I choose "Ask" from the application menu
    Then a message dialog said "Are you sure?"

  Scenario: A file that was not saved
    Fails with: there is no such file. Its folder holds: left-by-the-app
    Then the file "saved.txt" in the app's Documents folder contains "words"

  Scenario: A file that keeps old text
    Fails with: it holds "old words"
    When I choose "Save" from the application menu
    Then the file "saved.txt" in the app's Documents folder does not contain "old"

  Scenario: A file that is written a moment later
    Fails with: it is there
    When I choose "Save late" from the application menu
    Then the app's Documents folder has no file "saved.txt"
