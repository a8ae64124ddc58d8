# The latest releases of each package when it joined the set, oldest first. Each neighbouring pair is one change.
annotated-types: {versions: ["0.6.0", "0.7.0", "0.8.0", "0.9.0"]}
bracex: {versions: ["3.2.3", "3.2.4", "3.3", "3.4"]}
cachetools: {versions: ["8.0.2", "8.0.3", "8.0.4", "8.0.5"]}
cssselect: {versions: ["1.3.0", "1.4.0", "1.5.0", "1.6.0"]}
h11: {versions: ["0.13.0", "0.14.0", "0.15.0", "0.16.0"], tests: [h11/tests]}
itsdangerous: {versions: ["2.1.0", "2.1.1", "2.1.2", "2.2.0"]}
parse: {versions: ["1.22.1", "1.22.2", "1.22.3", "1.22.4"]}
pathspec: {versions: ["1.0.3", "1.0.4", "1.1.0", "1.1.1"]}
schema: {versions: ["0.7.4", "0.7.5", "0.7.7", "0.7.8"], tests: [test_schema.py]}
semver: {versions: ["3.1.3", "3.2.0", "3.2.1", "3.2.2"]}
sqlparse: {versions: ["0.5.4", "0.5.5", "0.6.0", "0.6.1"]}
toolz: {versions: ["0.12.1", "1.0.0", "1.1.0", "1.2.0"], tests: [toolz/tests]}
w3lib: {versions: ["2.4.0", "2.4.1", "2.5.0", "2.6.0"]}
xmltodict: {versions: ["1.0.5", "1.0.6", "1.1.0", "1.1.1"]}
# The second group, which joined after the rules had been tuned on the first.
humanize: {versions: ["4.14.0", "4.15.0", "4.16.0", "4.17.0"]}
hyperframe: {versions: ["6.0.1", "6.1.0", "6.2.1"]}
json5: {versions: ["0.17.1", "0.17.2", "0.17.3", "0.18.0"]}
multipart: {versions: ["1.3.2", "2.0.0", "2.0.1", "2.0.2"], tests: [test]}
pyasn1: {versions: ["0.6.2", "0.6.3", "0.6.4", "0.6.5"]}
rfc3986: {versions: ["1.3.2", "1.4.0", "1.5.0", "2.0.0"]}
uritemplate: {versions: ["3.0.1", "4.0.0", "4.1.1", "4.2.0"]}
validators: {versions: ["0.33.0", "0.34.0", "0.35.0", "0.36.0"]}
webcolors: {versions: ["24.11.1", "25.10.0", "26.12.0", "26.12.1"]}
