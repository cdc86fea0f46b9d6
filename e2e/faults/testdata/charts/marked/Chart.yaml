apiVersion: v2
name: marked
version: 1.0.0
appVersion: 'MARK(appVersion)'
description: 'MARK(description)'
keywords: ['MARK(keyword)']
icon: 'javascript:throw(1)//MARK(icon)'
home: 'javascript:throw(1)//MARK(home)'
sources: ['javascript:throw(1)']
maintainers: [{name: 'MARK(maintainer)', url: 'javascript:throw(1)'}]
