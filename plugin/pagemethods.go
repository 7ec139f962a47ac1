package plugin

import "dsh-repeat-guard/configform"

// pageMethods is the page's part of the method table.
var pageMethods = []method{
	pageRequest("page/form", (*configform.Page).Form),
	pageRequest("page/values", (*configform.Page).Values),
	pageRequest("page/validate", (*configform.Page).Validate),
	pageRequest("page/save", (*configform.Page).Save),
	pageRequest("page/removePhrase", (*configform.Page).RemovePhrase),
	pageRequest("page/dismissImport", (*configform.Page).DismissImport),
	pageRequest("page/try", (*configform.Page).Try),
	pageRequest("page/activity", (*configform.Page).Activity),
	pageRequest("page/session", (*configform.Page).Session),
	pageRequest("page/resetCounter", (*configform.Page).ResetCounter),
	pageRequest("page/clearHistory", (*configform.Page).ClearHistory),
}
