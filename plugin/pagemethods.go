package plugin

import "dsh-repeat-guard/configform"

// pageMethods is the page's part of the method table.
var pageMethods = []method{
	pageRequest("page/form", (*configform.Page).Form),
	pageRequest("page/values", (*configform.Page).Values),
	pageRequest("page/validate", (*configform.Page).Validate),
	pageRequest("page/save", (*configform.Page).Save),
	pageRequest("page/apply", (*configform.Page).Apply),
	pageRequest("page/dismissImport", (*configform.Page).DismissImport),
	pageRequest("page/try", (*configform.Page).Try),
	pageRequest("page/activity", (*configform.Page).Activity),
	pageRequest("page/history", (*configform.Page).History),
	pageRequest("page/session", (*configform.Page).Session),
	pageRequest("page/resetCounter", (*configform.Page).ResetCounter),
	pageRequest("page/clearHistory", (*configform.Page).ClearHistory),
	pageRequest("page/startScan", (*configform.Page).StartScan),
	pageRequest("page/stopScan", (*configform.Page).StopScan),
	pageRequest("page/scan", (*configform.Page).Scan),
}
