package disk

import "golang.org/x/sys/windows"

// makePrivate gives a file to its user and the system alone. Windows ignores mode bits, and outside the user's
// profile a file inherits access for everyone. FAT and some network drives have no access lists, so this may fail.
func makePrivate(path string) {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return
	}
	descriptor, err := windows.SecurityDescriptorFromString("D:P(A;;FA;;;SY)(A;;FA;;;" + user.User.Sid.String() + ")")
	if err != nil {
		return
	}
	if access, _, err := descriptor.DACL(); err == nil {
		_ = windows.SetNamedSecurityInfo(path, windows.SE_FILE_OBJECT,
			windows.DACL_SECURITY_INFORMATION|windows.PROTECTED_DACL_SECURITY_INFORMATION, nil, nil, access, nil)
	}
}
