Feature: A sound web app

  Scenario Outline: Nothing carries over to visit <number>, and all of it survives a reload
    Given the web app is open at "memory.html"
    Then I see "Remembered: nothing."
    When I reload the page
    Then I see "Remembered: cookie, local, session, database, caches, worker, response."

    Examples:
      | number |
      | 1      |
      | 2      |

  Scenario: Another page
    Given the web app is open at "/about.html"
    Then I see "Since 1999"

  Scenario: A new tab
    Given the web app is open
    When I click "About us"
    Then another tab is open at "about.html"
    And I see "Since 1999" in the "About" tab
    But I do not see "Since 1999"

  Scenario: Confirmations and the clipboard
    Given the web app is open
    And I will cancel the next confirmation
    When I click "Empty"
    Then I see "Kept"
    And an alert said "Empty the basket?"
    When I click "Empty"
    Then I see "Emptied"
    When I click "Copy"
    Then I see "Copied"

  Scenario: Errors that are not the app's
    Given the web app is open
    When I click "Offers"
    And I click "Partner"
    Then I see "Welcome" in the "Partner" tab

  Scenario: Downloads
    Given the web app is open
    Then nothing is downloaded
    When I click "Brochure"
    Then the file "about.txt" is downloaded
    When I click "Receipt"
    Then the downloaded file "basket.csv" contains "Tea,3 €"
    When I click "Copy"
    Then nothing is downloaded

  Scenario: Requests
    Given the web app is open
    When I type "Ring twice" into "Note"
    Then the web app has sent no requests
    When I click "Save"
    Then the web app has sent 1 request to "/api/notes"
    And the web app has sent "Ring twice"
    But the web app has not sent "hunter2"

  Scenario: Backend faults, which spare the page itself
    Given the backend is offline
    And the web app is open
    When I click "Save"
    Then I see "You are offline"
    Given the backend fails with status 503
    When I click "Save"
    Then I see "Error 503"
    Given the backend stalls
    When I click "Save"
    Then I see "Saving"
    When the backend recovers
    Then I see "Saved"

  Scenario: A request that a service worker passes on is one request
    Given the web app is open at "memory.html"
    Then I see "Remembered"
    Given the web app is open at "/"
    When I click "Save"
    Then the web app has sent 1 request to "/api/notes"

  Scenario: A request that is still stalled at the end
    Given the web app is open
    And the backend stalls
    When I click "Save"
    Then I see "Saving"
