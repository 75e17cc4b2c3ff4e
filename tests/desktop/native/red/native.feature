Feature: Checks and actions on what is native go red

  Background:
    Given the desktop app is open

  Scenario: A page refuses to close
    Fails with: no "Form" window
    When I click "Open a form"
    And I close the "Form" window
    Then the "Form" window is closed

  Scenario: A window that closes is not still open
    Fails with: an open "Form" window
    When I click "Open a form that lets go"
    And I close the "Form" window
    Then the "Form" window is open

  Scenario: The page's title is not the window's
    Fails with: "Native (edited)" at
    When I click "Retitle"
    Then the "Native (edited)" window is open
    And the "Native" window is open

  Scenario: A hidden window
    Fails with: the "Native" window is hidden
    When I click "Hide"
    Then the "Native" window is closed
    And I see "Shopping"

  Scenario: A minimised window
    Fails with: the "Native" window is minimised
    When I click "Minimise"
    Then the "Native" window is closed
    When I press "Ctrl+N"

  Scenario: A click behind a modal window
    Fails with: behind the modal window "Sheet"
    When I click "Open a sheet"
    Then the "Sheet" window is open
    When I click "Retitle"

  Scenario: A menu bar behind a modal window
    Fails with: behind the modal window "Sheet"
    When I click "Open a sheet"
    Then the "Sheet" window is open
    When I choose "New" from the application menu

  Scenario: A click behind a view
    Fails with: "Underneath"
    When I click "Add a pane"
    Then I see "Inner words"
    When I click "Underneath"

  Scenario: Words in a view
    Fails with: Inner words
    When I click "Add a pane"
    Then I do not see "Inner words"

  Scenario: Words that flash in a webview
    Fails with: Inner error
    When I click "Add a webview"
    And I click "Inner flash"
    Then I do not see "Inner error"

  Scenario: A context menu that was dismissed
    Fails with: no context menu is open
    Then I see "Shopping"
    When I right-click "Shopping"
    And I click "Copy"
    And I choose "Rename" from the context menu

  Scenario: A disabled item in the tray
    Fails with: Sign out is disabled
    Then I see "Shopping"
    When I choose "Sign out" from the tray menu

  Scenario: Another address
    Fails with: it opened "https://example.org/help"
    When I click "Help"
    Then the app opened "https://example.org" outside itself

  Scenario: Another notification
    Fails with: they said: "Notes
    When I click "Notify"
    Then a notification said "Deleted"

  Scenario: Only a part of the clipboard
    Fails with: it holds "ABC-123"
    When I click "Copy"
    Then the clipboard holds "ABC"

  Scenario: A size below the app's limit
    Fails with: no smaller than 300 by 300
    Then I see "Shopping"
    When I resize the window to 200 by 600

  Scenario: A window of fixed size
    Fails with: does not let it be resized
    When I click "Fix the size"
    Then I see "Fixed"
    When I resize the window to 400 by 600
