Feature: People can act on a reply

  Scenario: A mention really notifies
    Given the model would mention me
    When I ask the bot "Who should look at this next?"
    Then the reply mentions me
    And nothing looks broken

  Scenario: A card
    Given the model would first use the tool "show_card":
      | title  | Release 4.2         |
      | body   | Ready to ship.      |
      | fields | {"Owner": "Imogen"} |
    And the model would answer "That is the latest."
    When I ask the bot "How is the next version coming along?"
    Then the reply has a card titled "Release 4.2"
    And the reply contains "Imogen"
    And nothing looks broken

  Scenario: A file
    Given the model would first use the tool "attach_file":
      | filename | totals.csv |
      | content  | north,12   |
    And the model would answer "Here are the figures."
    When I ask the bot "Export this week's sales."
    Then the reply has the file "totals.csv"
    And nothing looks broken

  Scenario: A confirmation waits for a click
    Given the model would first use the tool "ask_confirmation":
      | question | Delete 3 old branches? |
    And the model would answer "The branches are gone."
    When I ask the bot "Tidy up the repository."
    Then the reply has the button "Approve"
    And the reply does not contain "The branches are gone."
    When I click "Approve" in the reply
    Then the reply contains "The branches are gone."
    And nothing looks broken

  Scenario: A button still works after a restart
    Given the model would first use the tool "ask_confirmation":
      | question | Rotate the keys now? |
    And the model would answer "The keys are rotated."
    When I ask the bot "Our credentials are getting old."
    And the bot is restarted
    And I click "Approve" in the reply
    Then the reply contains "The keys are rotated."

  Scenario: A choice from a menu reaches the model
    Given the model would first use the tool "offer_choices":
      | question | Where to?                 |
      | options  | ["Staging", "Production"] |
    And the model would answer "The deployment has begun."
    When I ask the bot "Please deploy the latest build."
    And I choose "Staging" in the reply
    Then the reply contains "The deployment has begun."
    And nothing looks broken

  Scenario: A form is filled in and reaches the model
    Given the model would first use the tool "open_form":
      | question | I need some details. |
      | title    | New ticket           |
      | fields   | ["Summary"]          |
    And the model would answer "The ticket is filed."
    When I ask the bot "I want to report a problem."
    And I click "Open form" in the reply
    Then the bot opens the form "New ticket"
    When I submit the bot's form:
      | Summary | The printer is on fire |
    Then the reply contains "The ticket is filed."
    And the model was told "The printer is on fire"
