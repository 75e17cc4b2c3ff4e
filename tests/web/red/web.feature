Feature: A faulty web app

  Scenario: A blank page
    Fails with: blank
    Given the web app is open at "/blank.html"
    Then I do not see "Something went wrong"

  Scenario: No new tab
    Fails with: the other tabs are: none
    Given the web app is open
    Then another tab is open at "about.html"

  Scenario: No such tab
    Fails with: No tab is titled "About". Open now: "Shop"
    Given the web app is open
    Then I see "Since 1999" in the "About" tab

  Scenario: No download
    Fails with: downloaded so far: about.txt
    Given the web app is open
    When I click "Brochure"
    Then the file "basket.csv" is downloaded

  Scenario: A download that breaks off
    Fails with: its download failed
    Given the web app is open
    When I click "Archive"
    Then the file "broken.zip" is downloaded

  Scenario: The wrong content
    Fails with: it holds: Item,Price
    Given the web app is open
    When I click "Receipt"
    Then the downloaded file "basket.csv" contains "Coffee"

  Scenario: An unwanted download
    Fails with: basket.csv
    Given the web app is open
    When I click "Receipt"
    Then nothing is downloaded

  Scenario: A request too many
    Fails with: it sent 2
    Given the web app is open
    When I click "Save"
    And I click "Save"
    Then the web app has sent 1 request to "/api/notes"

  Scenario: An unwanted request
    Fails with: /api/notes
    Given the web app is open
    When I click "Save"
    Then the web app has sent no requests

  Scenario: The words were not sent
    Fails with: none has it
    Given the web app is open
    When I click "Save"
    Then the web app has sent "Ring twice"

  Scenario: A secret leaves in a picture's address
    Fails with: seen=hunter2
    Given the web app is open
    When I type "hunter2" into "Note"
    And I click "Track"
    Then the web app has not sent "hunter2"

  Scenario: Bad news from a backend that is slower than a step
    Fails with: Out of stock
    Given the web app is open
    When I click "Reserve"
    Then I do not see "Out of stock"
