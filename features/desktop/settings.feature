Feature: Settings of the desktop app

  Background:
    Given the desktop app is open

  Scenario: The settings dialog opens from the sidebar
    When I click "Settings" in the sidebar
    Then the "Settings" dialog is open
    And I see "Theme" in the "Settings" dialog

  Scenario: Escape closes the settings dialog
    When I click "Settings" in the sidebar
    And I press "Escape"
    Then the "Settings" dialog is closed

  Scenario: Settings are remembered after a restart
    When I click "Settings" in the sidebar
    And I choose "Dark" from "Theme"
    And I tick "Sort notes by title"
    And I click "Done"
    And I restart the desktop app
    And I click "Settings" in the sidebar
    Then the "Theme" field holds "Dark"
    And "Sort notes by title" is ticked
