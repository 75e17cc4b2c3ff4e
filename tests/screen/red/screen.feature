Feature: Screen checks go red on a faulty page

  Background:
    Given the app's home folder has a file "page.html" with:
      """
      <p>Unsaved changes</p><p style="opacity: 0">Saved</p>
      <ul><li>Overdue</li><li>Overdue</li><li>Overdue</li></ul>
      <button disabled>Send</button><button>Reset</button>
      <button onclick="setTimeout(() => this.after('Upload failed'), 300)">Upload</button>
      <label><input type="checkbox"> Remember me</label><label><input type="checkbox" checked> Newsletter</label>
      <input aria-label="Title" value="Untitled">
      <div role="dialog"><h2>Tips</h2>Press F1</div>
      """
    And the desktop app is open

  Scenario: Text that is there but cannot be seen
    Fails with: The nearest on screen: - "Unsaved changes"
    Then I see "Saved"

  Scenario: An error that takes a moment to appear
    Fails with: it is there
    When I click "Upload"
    Then I do not see "Upload failed"

  Scenario: Text that shows too often
    Fails with: it is there 3 times
    Then I see "Overdue" 2 times

  Scenario: A list that is too long
    Fails with: it has 3 list items
    Then I see 2 list items

  Scenario: A button that stays disabled
    Fails with: the button "Send" is disabled
    Then "Send" is enabled

  Scenario: A button that stays enabled
    Fails with: the button "Reset" is enabled
    Then "Reset" is disabled

  Scenario: A box that is not ticked
    Fails with: "Remember me" is not ticked
    Then "Remember me" is ticked

  Scenario: A box that is ticked
    Fails with: the checkbox "Newsletter" is ticked
    Then "Newsletter" is not ticked

  Scenario: A field with other text
    Fails with: holds "Untitled"
    Then the "Title" field holds "Untitled 2"

  Scenario: A field that was not cleared
    Fails with: holds "Untitled"
    Then the "Title" field is empty

  Scenario: The wrong dialog
    Fails with: what is open is the dialog "Tips"
    Then the "Settings" dialog is open

  Scenario: A dialog that stays
    Fails with: it is open
    Then the "Tips" dialog is closed

  Scenario: No question was asked
    Fails with: none was shown
    When I click "Reset"
    Then an alert said "Are you sure?"
