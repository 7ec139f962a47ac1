package plugin

import (
	"encoding/json"
	"fmt"
	"reflect"

	"dsh-repeat-guard/configform"
	"dsh-repeat-guard/hooks"
)

// PagePrefix starts the name of each method that the bridge passes on for the page.
const PagePrefix = "page/"

// Signature is the shape of one message. A notification has no Result.
type Signature struct {
	Name           string
	Params, Result reflect.Type
}

// Signatures returns what the engine answers, and what it says unasked.
func Signatures() (answered, announced []Signature) {
	for _, m := range methods {
		answered = append(answered, m.Signature)
	}
	for _, a := range announcements {
		announced = append(announced, Signature{Name: a.method(), Params: reflect.TypeOf(a)})
	}
	return answered, announced
}

// method is one row of the method table.
type method struct {
	Signature
	run func(*server, json.RawMessage) (any, error)
}

// announcement is the params of a notification from the engine.
type announcement interface{ method() string }

func request[Params, Result any](name string, answer func(*server, Params) (Result, error)) method {
	signature := Signature{name, reflect.TypeFor[Params](), reflect.TypeFor[Result]()}
	return method{signature, func(s *server, raw json.RawMessage) (any, error) {
		var params Params
		if err := json.Unmarshal(raw, &params); err != nil {
			return nil, invalid(err)
		}
		return answer(s, params)
	}}
}

func guardRequest[Params, Result any](name string, answer func(*hooks.Guard, Params) (Result, error)) method {
	return request(name, func(s *server, params Params) (Result, error) { return answer(s.guard, params) })
}

// guardNotification is sent with no id. Given one, it is answered with an empty object.
func guardNotification[Params any](name string, tell func(*hooks.Guard, Params) error) method {
	m := request(name, func(s *server, params Params) (struct{}, error) { return struct{}{}, tell(s.guard, params) })
	m.Result = nil
	return m
}

func pageRequest[Params, Result any](name string, answer func(*configform.Page, Params) (Result, error)) method {
	return request(name, func(s *server, params Params) (Result, error) {
		result, err := answer(s.page, params)
		if err != nil {
			err = invalid(err)
		}
		return result, err
	})
}

func invalid(cause error) error { return fmt.Errorf("%w: %w", hooks.ErrInvalid, cause) }
