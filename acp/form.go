package acp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"battlelab/store/transcript"
)

// property is any of the schema's property types. The SDK keeps them in a map, which loses the questions' order.
type property struct {
	Type               transcript.FieldType
	Title, Description string
	Default            json.RawMessage
	Enum               []string
	OneOf, AnyOf       []sdk.EnumOption
	Items              *property
}

func form(line []byte) (*transcript.Form, error) {
	params, err := paramsOf[struct {
		Mode, Message   string
		RequestedSchema struct {
			Properties json.RawMessage
			Required   []string
		}
	}](line)
	if err != nil {
		return nil, err
	}
	if params.Mode != "form" && params.Mode != "" {
		return nil, fmt.Errorf("mode %q is not supported", params.Mode)
	}
	asked := &transcript.Form{Message: params.Message}
	for name, raw := range Members(params.RequestedSchema.Properties) {
		p := Peek[property](raw)
		field := transcript.Field{
			Name: name, Title: cmp.Or(p.Title, name), Description: p.Description, Type: p.Type,
			Required: slices.Contains(params.RequestedSchema.Required, name),
			Choices:  cmp.Or(p.Items, &p).choices(),
		}
		if p.Type == transcript.ListField {
			field.Default = Peek[[]string](p.Default)
		} else if text := plain(p.Default); text != "" {
			field.Default = []string{text}
		}
		asked.Fields = append(asked.Fields, field)
	}
	return asked, nil
}

func (p *property) choices() []transcript.Choice {
	var list []transcript.Choice
	for _, name := range p.Enum {
		list = append(list, transcript.Choice{Value: name, Name: name})
	}
	for _, option := range slices.Concat(p.OneOf, p.AnyOf) {
		list = append(list, transcript.Choice{Value: option.Const, Name: cmp.Or(option.Title, option.Const), Description: value(option.Description)})
	}
	return list
}

// Submit answers a form. If a value is missing or of the wrong type, it says which and the form stays open.
func (c *Client) Submit(id int, asked *transcript.Form, filled transcript.Filled) error {
	content := map[string]sdk.ElicitationContentValue{}
	for _, field := range asked.Fields {
		texts := filled[field.Name]
		if strings.TrimSpace(strings.Join(texts, "")) == "" {
			if field.Required {
				return fmt.Errorf("%s needs an answer", field.Title)
			}
			continue
		}
		typed, ok := typedValue(field.Type, texts)
		if !ok {
			return fmt.Errorf("%s takes a value of type %s", field.Title, field.Type)
		}
		content[field.Name] = typed
	}
	c.reply(id, func(pending) outgoing {
		return outgoing{Result: sdk.CreateElicitationAccept{Action: "accept", Content: content}}
	})
	return nil
}

// Decline answers a form with no values.
func (c *Client) Decline(id int) {
	c.reply(id, func(pending) outgoing { return outgoing{Result: sdk.CreateElicitationDecline{Action: "decline"}} })
}

func typedValue(kind transcript.FieldType, texts []string) (sdk.ElicitationContentValue, bool) {
	switch trimmed := strings.TrimSpace(texts[0]); kind {
	case transcript.ListField:
		return sdk.NewElicitationContentValueStringArray(texts...), true
	case transcript.IntegerField:
		n, err := strconv.ParseInt(trimmed, 10, 64)
		return sdk.NewElicitationContentValueInteger(n), err == nil
	case transcript.NumberField:
		n, err := strconv.ParseFloat(trimmed, 64)
		return sdk.NewElicitationContentValueNumber(n), err == nil && !math.IsNaN(n) && !math.IsInf(n, 0)
	case transcript.BooleanField:
		on, err := strconv.ParseBool(trimmed)
		return sdk.NewElicitationContentValueBoolean(on), err == nil
	default:
		return sdk.NewElicitationContentValueString(texts[0]), true
	}
}
