Feature: Screen steps that the catalog does not use

  Scenario: Pointing, ticking, selecting and answering
    Given the app's home folder has a file "page.html" with:
      """
      <meta charset="utf-8">
      <style>.tip { display: none } div:hover > .tip { display: block }</style>
      <p><button>Help</button> <a href="#help" onclick="say('Followed the link')">Help</a></p>
      <h1 ondblclick="say('Renaming')" oncontextmenu="say('Menu shown'); return false">Draft title</h1>
      <div><span>Storage</span><div class="tip">3 of 5 GB used</div></div>
      <label><input type="checkbox"> Remember me</label>
      <p onmouseup="say('Selected: ' + getSelection())">The quick <b>brown</b> fox jumps</p>
      <p>Overdue</p><p>Overdue</p>
      <button onclick="say(confirm('Delete everything?') ? 'Deleted' : 'Kept')">Wipe</button>
      <script>const say = (text) => document.body.append(Object.assign(document.createElement("p"), { textContent: text }))</script>
      """
    And the desktop app is open
    When I click the "Help" link
    Then I see "Followed the link"
    When I double-click "Draft title"
    Then I see "Renaming"
    When I right-click "Draft title"
    Then I see "Menu shown"
    When I hover over "Storage"
    Then I see "3 of 5 GB used"
    When I tick "Remember me"
    Then "Remember me" is ticked
    When I untick "Remember me"
    Then "Remember me" is not ticked
    When I select the text "quick brown fox"
    Then I see "Selected: quick brown fox"
    And I see "Overdue" 2 times
    Given I will cancel the next confirmation
    When I click "Wipe"
    Then an alert said "Delete everything?"
    And I see "Kept"
    When I click "Wipe"
    Then I see "Deleted"
