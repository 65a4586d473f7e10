package golang

var GoName = goName
