import http.client
import sys
from urllib.parse import urlsplit
from urllib.request import urlopen

way, address, body = sys.argv[1:]
if way == "http.client":
    url = urlsplit(address)
    connection = (http.client.HTTPConnection if url.port else http.client.HTTPSConnection)(url.netloc)
    connection.request("POST", f"{url.path}?{url.query}", body)
    response = connection.getresponse()
else:
    response = urlopen(address, body.encode())
for line in response:
    print(line.decode(), end="", flush=True)
