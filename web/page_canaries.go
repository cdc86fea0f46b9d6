package main

import _ "berth/web/pages/canaries"
