openapi: 3.1.0
info:
  title: Callgate
  version: 0.1.0
  description: An OpenAI-compatible gateway that delivers only valid, permitted tool calls.
components:
  securitySchemes:
    key:
      type: http
      scheme: bearer
      description: A Callgate key or, while the gateway has none, the provider's.
    adminToken:
      type: http
      scheme: bearer
      description: CALLGATE_ADMIN_TOKEN
    readToken:
      type: http
      scheme: bearer
      description: CALLGATE_READ_TOKEN
  schemas:
    Error:
      type: object
      required:
        - error
      properties:
        error:
          type: object
          required:
            - message
            - type
            - code
          properties:
            message:
              type: string
              description: The cause and the cure.
            type:
              type: string
            code:
              enum:
                - invalid_request
                - invalid_schema
                - unknown_tool
                - unauthorized
                - forbidden
                - not_found
                - tool_conflict
                - version_exists
                - breaking_change
                - approval_pending
                - conflict
                - tool_retired
                - too_large
                - tool_call_invalid
                - tool_call_truncated
                - answer_invalid
                - loop_detected
                - check_failed
                - rate_limited
                - budget_exceeded
                - internal_error
                - unsupported_route
                - upstream_failed
                - store_unavailable
                - overloaded
                - upstream_timeout
            param:
              anyOf:
                - type: string
                - type: "null"
      title: Error
      description: Callgate's own error.
    Tool:
      type: object
      required:
        - name
        - version
        - parameters
        - source
        - retired
        - versions
      properties:
        name:
          type: string
        version:
          type: string
        owner:
          type: string
        changelog:
          type: string
        description:
          type: string
        toolsets:
          type: array
          items:
            type: string
        strict:
          type: boolean
        parameters:
          type: object
          properties: {}
          additionalProperties: true
          description: The JSON Schema of the arguments.
        instructions:
          type: string
        roles:
          type: array
          items:
            type: string
            minLength: 1
        bind:
          type: object
          additionalProperties:
            type: string
            minLength: 1
        grounded:
          type: array
          items:
            type: string
        sensitive:
          type: array
          items:
            type: string
        rules:
          type: array
          items:
            type: object
            required:
              - when
              - then
            properties:
              when:
                type: string
                minLength: 1
              then:
                enum:
                  - reject
                  - approve
                  - skip
                  - route
              message:
                type: string
                minLength: 1
              result: {}
              to:
                type: string
                minLength: 1
            additionalProperties: false
        verify:
          type: object
          required:
            - service
            - path
          properties:
            service:
              type: string
              minLength: 1
            path:
              type: string
              minLength: 1
          additionalProperties: false
        result:
          anyOf:
            - type: object
              properties: {}
              additionalProperties: true
            - type: boolean
        answer:
          type: object
          properties:
            amounts:
              type: array
              items:
                type: string
            tolerance:
              type: number
              minimum: 0
              maximum: 1
            hide:
              type: array
              items:
                type: string
            failedWhen:
              type: string
              minLength: 1
            onFailure:
              type: string
              minLength: 1
          additionalProperties: false
        http:
          type: object
          required:
            - service
            - path
          properties:
            service:
              type: string
              minLength: 1
            path:
              type: string
              minLength: 1
            method:
              enum:
                - GET
                - POST
                - PUT
                - PATCH
                - DELETE
            idempotent:
              type: boolean
            timeoutSeconds:
              type: number
              exclusiveMinimum: 0
              maximum: 86400
            query:
              type: array
              items:
                type: string
                minLength: 1
            body:
              type: string
              minLength: 1
            encoding:
              enum:
                - json
                - form
          additionalProperties: false
        source:
          enum:
            - file
            - store
        file:
          type: string
        published_at:
          type: string
        retired:
          type: boolean
        retired_at:
          type: string
        versions:
          type: array
          items:
            type: object
            required:
              - version
              - source
              - retired
            properties:
              version:
                type: string
              owner:
                type: string
              changelog:
                type: string
              source:
                enum:
                  - file
                  - store
              file:
                type: string
              published_at:
                type: string
              retired:
                type: boolean
              retired_at:
                type: string
          description: Newest first.
      title: Tool
    Publication:
      type: object
      required:
        - name
        - version
        - parameters
        - source
        - retired
        - changes
        - findings
        - warnings
      properties:
        name:
          type: string
        version:
          type: string
        owner:
          type: string
        changelog:
          type: string
        description:
          type: string
        toolsets:
          type: array
          items:
            type: string
        strict:
          type: boolean
        parameters:
          type: object
          properties: {}
          additionalProperties: true
          description: The JSON Schema of the arguments.
        instructions:
          type: string
        roles:
          type: array
          items:
            type: string
            minLength: 1
        bind:
          type: object
          additionalProperties:
            type: string
            minLength: 1
        grounded:
          type: array
          items:
            type: string
        sensitive:
          type: array
          items:
            type: string
        rules:
          type: array
          items:
            type: object
            required:
              - when
              - then
            properties:
              when:
                type: string
                minLength: 1
              then:
                enum:
                  - reject
                  - approve
                  - skip
                  - route
              message:
                type: string
                minLength: 1
              result: {}
              to:
                type: string
                minLength: 1
            additionalProperties: false
        verify:
          type: object
          required:
            - service
            - path
          properties:
            service:
              type: string
              minLength: 1
            path:
              type: string
              minLength: 1
          additionalProperties: false
        result:
          anyOf:
            - type: object
              properties: {}
              additionalProperties: true
            - type: boolean
        answer:
          type: object
          properties:
            amounts:
              type: array
              items:
                type: string
            tolerance:
              type: number
              minimum: 0
              maximum: 1
            hide:
              type: array
              items:
                type: string
            failedWhen:
              type: string
              minLength: 1
            onFailure:
              type: string
              minLength: 1
          additionalProperties: false
        http:
          type: object
          required:
            - service
            - path
          properties:
            service:
              type: string
              minLength: 1
            path:
              type: string
              minLength: 1
            method:
              enum:
                - GET
                - POST
                - PUT
                - PATCH
                - DELETE
            idempotent:
              type: boolean
            timeoutSeconds:
              type: number
              exclusiveMinimum: 0
              maximum: 86400
            query:
              type: array
              items:
                type: string
                minLength: 1
            body:
              type: string
              minLength: 1
            encoding:
              enum:
                - json
                - form
          additionalProperties: false
        source:
          enum:
            - file
            - store
        file:
          type: string
        published_at:
          type: string
        retired:
          type: boolean
        retired_at:
          type: string
        previous:
          type: string
          description: The version that `changes` starts from.
        changes:
          type: array
          items:
            type: object
            required:
              - path
              - kind
              - message
            properties:
              path:
                type: string
              kind:
                enum:
                  - narrowing
                  - widening
                  - undecided
                  - annotation
              message:
                type: string
        findings:
          type: array
          items:
            type: object
            required:
              - rule
              - path
              - message
              - fix
            properties:
              rule:
                type: string
              path:
                type: string
              message:
                type: string
              fix:
                type: string
        warnings:
          type: array
          items:
            type: string
      title: Publication
    ToolVersion:
      type: object
      required:
        - name
        - version
        - parameters
        - source
        - retired
      properties:
        name:
          type: string
        version:
          type: string
        owner:
          type: string
        changelog:
          type: string
        description:
          type: string
        toolsets:
          type: array
          items:
            type: string
        strict:
          type: boolean
        parameters:
          type: object
          properties: {}
          additionalProperties: true
          description: The JSON Schema of the arguments.
        instructions:
          type: string
        roles:
          type: array
          items:
            type: string
            minLength: 1
        bind:
          type: object
          additionalProperties:
            type: string
            minLength: 1
        grounded:
          type: array
          items:
            type: string
        sensitive:
          type: array
          items:
            type: string
        rules:
          type: array
          items:
            type: object
            required:
              - when
              - then
            properties:
              when:
                type: string
                minLength: 1
              then:
                enum:
                  - reject
                  - approve
                  - skip
                  - route
              message:
                type: string
                minLength: 1
              result: {}
              to:
                type: string
                minLength: 1
            additionalProperties: false
        verify:
          type: object
          required:
            - service
            - path
          properties:
            service:
              type: string
              minLength: 1
            path:
              type: string
              minLength: 1
          additionalProperties: false
        result:
          anyOf:
            - type: object
              properties: {}
              additionalProperties: true
            - type: boolean
        answer:
          type: object
          properties:
            amounts:
              type: array
              items:
                type: string
            tolerance:
              type: number
              minimum: 0
              maximum: 1
            hide:
              type: array
              items:
                type: string
            failedWhen:
              type: string
              minLength: 1
            onFailure:
              type: string
              minLength: 1
          additionalProperties: false
        http:
          type: object
          required:
            - service
            - path
          properties:
            service:
              type: string
              minLength: 1
            path:
              type: string
              minLength: 1
            method:
              enum:
                - GET
                - POST
                - PUT
                - PATCH
                - DELETE
            idempotent:
              type: boolean
            timeoutSeconds:
              type: number
              exclusiveMinimum: 0
              maximum: 86400
            query:
              type: array
              items:
                type: string
                minLength: 1
            body:
              type: string
              minLength: 1
            encoding:
              enum:
                - json
                - form
          additionalProperties: false
        source:
          enum:
            - file
            - store
        file:
          type: string
        published_at:
          type: string
        retired:
          type: boolean
        retired_at:
          type: string
      title: ToolVersion
    Key:
      type: object
      required:
        - id
        - source
        - name
      properties:
        id:
          type: string
        source:
          enum:
            - file
            - api
        created_at:
          type: string
        name:
          type: string
          minLength: 1
          maxLength: 128
        mode:
          enum:
            - enforce
            - observe
        maxAttempts:
          type: integer
          minimum: 1
          maximum: 9007199254740991
        onExhausted:
          enum:
            - error
            - message
        repair:
          type: boolean
        usage:
          enum:
            - billed
            - delivered
        loops:
          type: object
          properties:
            warnAt:
              type: integer
              minimum: 1
              maximum: 9007199254740991
            stopAt:
              type: integer
              minimum: 1
              maximum: 9007199254740991
          additionalProperties: false
        tools:
          type: array
          items:
            type: string
            minLength: 1
        inject:
          type: array
          items:
            type: string
            minLength: 1
        context:
          type: object
          additionalProperties: {}
        trustContext:
          type: boolean
        limits:
          type: object
          properties:
            requestsPerMinute:
              type: integer
              minimum: 1
              maximum: 9007199254740991
            tokensPerDay:
              type: integer
              minimum: 1
              maximum: 9007199254740991
            requestsPerMinutePerUser:
              type: integer
              minimum: 1
              maximum: 9007199254740991
            tokensPerDayPerUser:
              type: integer
              minimum: 1
              maximum: 9007199254740991
            requestsPerMinutePerConversation:
              type: integer
              minimum: 1
              maximum: 9007199254740991
            tokensPerConversation:
              type: integer
              minimum: 1
              maximum: 9007199254740991
          additionalProperties: false
      title: Key
    Approval:
      type: object
      required:
        - id
        - status
        - tools
        - created_at
        - expires_at
      properties:
        id:
          type: string
        status:
          enum:
            - pending
            - approved
            - denied
            - used
            - expired
        key:
          type: string
        role:
          type: string
        tools:
          type: array
          items:
            type: string
        calls:
          type: array
          items:
            type: object
            required:
              - name
              - arguments
            properties:
              name:
                type: string
              arguments:
                type: string
                description: JSON text.
              why:
                type: string
          description: Erased once the approval is closed.
        caller:
          type: string
          description: The caller's context as JSON text. Erased with `calls`.
        created_at:
          type: string
        expires_at:
          type: string
        repeat_of:
          type: object
          required:
            - id
            - status
          properties:
            id:
              type: string
            status:
              enum:
                - pending
                - approved
                - denied
                - used
                - expired
          description: The approval that the same request had before.
        decision:
          enum:
            - approve
            - deny
        decided_by:
          type: string
        decided_at:
          type: string
        reason:
          type: string
        closed_at:
          type: string
      title: Approval
    Tokens:
      type: object
      required:
        - input
        - output
      properties:
        input:
          type: number
        output:
          type: number
      title: Tokens
    Request:
      type: object
      required:
        - id
        - time
        - protocol
        - model
        - stream
        - mode
        - outcome
        - status
        - attempts
        - prepare_ms
        - total_ms
      properties:
        id:
          type: string
        time:
          type: string
          description: When it began.
        protocol:
          enum:
            - chat
            - responses
            - messages
        key:
          type: string
          description: The key's name.
        role:
          type: string
        model:
          type: string
        stream:
          type: boolean
        mode:
          enum:
            - enforce
            - observe
        outcome:
          enum:
            - passed
            - repaired
            - reprompted
            - refused
            - held
            - failed
            - cancelled
        status:
          type: integer
        error:
          type: string
        approval:
          type: string
        notes:
          type: array
          items:
            type: object
            required:
              - tool
              - kind
            properties:
              tool:
                type: string
              kind:
                type: string
        attempts:
          type: array
          items:
            type: object
            required:
              - model
              - retries
              - verdict
              - calls
              - faults
              - start_ms
              - upstream_ms
              - judge_ms
            properties:
              upstream:
                type: string
              model:
                type: string
              retries:
                type: integer
                description: Transport retries and fallbacks before this answer.
              verdict:
                enum:
                  - passed
                  - repaired
                  - rejected
                  - failed
              calls:
                type: array
                items:
                  type: object
                  required:
                    - faults
                    - repairs
                  properties:
                    tool:
                      type: string
                      description: Absent when the model named no offered tool.
                    version:
                      type: string
                      description: Absent for a tool that only the app knows.
                    faults:
                      type: array
                      items:
                        type: object
                        required:
                          - field
                          - keyword
                        properties:
                          field:
                            type: string
                            description: A JSON Pointer, with `*` for indexes and undeclared keys. "" is the
                              whole.
                          keyword:
                            type: string
                    repairs:
                      type: array
                      items:
                        type: string
                    rules:
                      type: array
                      items:
                        type: object
                        required:
                          - index
                          - then
                        properties:
                          index:
                            type: integer
                          then:
                            type: string
                    arguments:
                      type: string
                      description: Only under `audit.arguments`, less the sensitive fields.
              faults:
                type: array
                items:
                  type: object
                  required:
                    - field
                    - keyword
                  properties:
                    field:
                      type: string
                      description: A JSON Pointer, with `*` for indexes and undeclared keys. "" is the
                        whole.
                    keyword:
                      type: string
              repairs:
                type: array
                items:
                  type: string
                description: Repairs of the reply's text.
              usage:
                $ref: "#/components/schemas/Tokens"
              start_ms:
                type: number
                description: Since the request began.
              upstream_ms:
                type: number
              judge_ms:
                type: number
        prepare_ms:
          type: number
        total_ms:
          type: number
      title: Request
paths:
  /v1/tools:
    get:
      operationId: getTools
      summary: List the registered tools that the caller may use
      tags:
        - tools
      security:
        - key: []
        - {}
      responses:
        "200":
          description: Default Response
          content:
            application/json:
              schema:
                type: object
                required:
                  - object
                  - data
                properties:
                  object:
                    type: string
                    enum:
                      - list
                  data:
                    type: array
                    items:
                      type: object
                      required:
                        - name
                        - version
                        - versions
                        - toolsets
                        - strict
                        - parameters
                      properties:
                        name:
                          type: string
                        version:
                          type: string
                        versions:
                          type: array
                          items:
                            type: string
                          description: Those that the caller may pin.
                        toolsets:
                          type: array
                          items:
                            type: string
                        description:
                          type: string
                        strict:
                          type: boolean
                        parameters:
                          type: object
                          properties: {}
                          additionalProperties: true
        4XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        5XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /v1/tools/check:
    post:
      operationId: postToolsCheck
      summary: Check a call, with no model
      tags:
        - tools
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required:
                - name
                - arguments
              properties:
                name:
                  type: string
                  minLength: 1
                  maxLength: 256
                  description: A registered tool, or a pin such as `name@2`.
                arguments:
                  description: An object, or the text that a model wrote.
              additionalProperties: false
      security:
        - key: []
        - {}
      responses:
        "200":
          description: Default Response
          content:
            application/json:
              schema:
                type: object
                required:
                  - valid
                  - name
                  - arguments
                  - errors
                  - repairs
                  - needs_approval
                  - skipped
                  - unchecked
                properties:
                  valid:
                    type: boolean
                  name:
                    type: string
                  version:
                    type: string
                  arguments:
                    description: As the app would get them, in the form that they came in.
                  errors:
                    type: array
                    items:
                      type: object
                      required:
                        - path
                        - keyword
                        - message
                      properties:
                        path:
                          type: string
                        keyword:
                          type: string
                        message:
                          type: string
                  repairs:
                    type: array
                    items:
                      type: string
                  needs_approval:
                    type: boolean
                  skipped:
                    type: boolean
                  unchecked:
                    type: array
                    items:
                      type: string
                    description: The `grounded` pointers, which only a conversation can check, and
                      `verify` if it was not asked.
        4XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        5XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /v1/tools/run:
    post:
      operationId: postToolsRun
      summary: Run calls that the gate delivered
      tags:
        - tools
      description: One call gives one message, and a list gives a list. An assistant's
        message gives its calls' messages as `data`.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              anyOf:
                - type: object
                  required:
                    - id
                    - function
                  properties:
                    id:
                      type: string
                      maxLength: 1024
                    function:
                      type: object
                      required:
                        - name
                        - arguments
                      properties:
                        name:
                          type: string
                          maxLength: 256
                        arguments:
                          type: string
                - type: array
                  items:
                    type: object
                    required:
                      - id
                      - function
                    properties:
                      id:
                        type: string
                        maxLength: 1024
                      function:
                        type: object
                        required:
                          - name
                          - arguments
                        properties:
                          name:
                            type: string
                            maxLength: 256
                          arguments:
                            type: string
                  maxItems: 128
                - type: object
                  required:
                    - tool_calls
                  properties:
                    tool_calls:
                      type: array
                      items:
                        type: object
                        required:
                          - id
                          - function
                        properties:
                          id:
                            type: string
                            maxLength: 1024
                          function:
                            type: object
                            required:
                              - name
                              - arguments
                            properties:
                              name:
                                type: string
                                maxLength: 256
                              arguments:
                                type: string
                      maxItems: 128
      security:
        - key: []
        - {}
      responses:
        "200":
          description: Default Response
          content:
            application/json:
              schema:
                anyOf:
                  - type: object
                    required:
                      - role
                      - tool_call_id
                      - content
                    properties:
                      role:
                        type: string
                        enum:
                          - tool
                      tool_call_id:
                        type: string
                      content:
                        type: string
                  - type: array
                    items:
                      type: object
                      required:
                        - role
                        - tool_call_id
                        - content
                      properties:
                        role:
                          type: string
                          enum:
                            - tool
                        tool_call_id:
                          type: string
                        content:
                          type: string
                  - type: object
                    required:
                      - data
                    properties:
                      data:
                        type: array
                        items:
                          type: object
                          required:
                            - role
                            - tool_call_id
                            - content
                          properties:
                            role:
                              type: string
                              enum:
                                - tool
                            tool_call_id:
                              type: string
                            content:
                              type: string
        4XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        5XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /v1/models:
    get:
      operationId: getModels
      summary: List the models that the caller can reach
      tags:
        - models
      security:
        - key: []
        - {}
      responses:
        "200":
          description: The provider's answer.
          content:
            "*/*":
              schema: {}
        4XX:
          description: An `Error`, or the provider's own error.
          content:
            "*/*":
              schema: {}
        5XX:
          description: An `Error`, or the provider's own error.
          content:
            "*/*":
              schema: {}
  /admin/tools:
    get:
      operationId: getAdminTools
      summary: List the tools, the last published first
      tags:
        - registry
      parameters:
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: Default 100.
        - schema:
            type: string
            maxLength: 300
          in: query
          name: after
          required: false
          description: The `next` of the page before.
      security:
        - adminToken: []
        - readToken: []
      responses:
        "200":
          description: Default Response
          content:
            application/json:
              schema:
                allOf:
                  - type: object
                    required:
                      - data
                      - has_more
                    properties:
                      data:
                        type: array
                        items:
                          $ref: "#/components/schemas/Tool"
                      has_more:
                        type: boolean
                      next:
                        type: string
                  - type: object
                    properties:
                      problem:
                        type: string
                        description: Why the tool files on disk are not the ones in use.
        4XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        5XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
    post:
      operationId: postAdminTools
      summary: Publish a version
      tags:
        - registry
      description: A bare OpenAI, Anthropic or MCP tool definition is accepted too.
        The same content again gives 200.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required:
                - name
                - parameters
              properties:
                name:
                  type: string
                version:
                  type: string
                  description: Three numbers. The default is 1.0.0.
                owner:
                  type: string
                changelog:
                  type: string
                description:
                  type: string
                toolsets:
                  type: array
                  items:
                    type: string
                strict:
                  type: boolean
                parameters:
                  type: object
                  properties: {}
                  additionalProperties: true
                  description: The JSON Schema of the arguments.
                instructions:
                  type: string
                roles:
                  type: array
                  items:
                    type: string
                    minLength: 1
                bind:
                  type: object
                  additionalProperties:
                    type: string
                    minLength: 1
                grounded:
                  type: array
                  items:
                    type: string
                sensitive:
                  type: array
                  items:
                    type: string
                rules:
                  type: array
                  items:
                    type: object
                    required:
                      - when
                      - then
                    properties:
                      when:
                        type: string
                        minLength: 1
                      then:
                        enum:
                          - reject
                          - approve
                          - skip
                          - route
                      message:
                        type: string
                        minLength: 1
                      result: {}
                      to:
                        type: string
                        minLength: 1
                    additionalProperties: false
                verify:
                  type: object
                  required:
                    - service
                    - path
                  properties:
                    service:
                      type: string
                      minLength: 1
                    path:
                      type: string
                      minLength: 1
                  additionalProperties: false
                result:
                  anyOf:
                    - type: object
                      properties: {}
                      additionalProperties: true
                    - type: boolean
                answer:
                  type: object
                  properties:
                    amounts:
                      type: array
                      items:
                        type: string
                    tolerance:
                      type: number
                      minimum: 0
                      maximum: 1
                    hide:
                      type: array
                      items:
                        type: string
                    failedWhen:
                      type: string
                      minLength: 1
                    onFailure:
                      type: string
                      minLength: 1
                  additionalProperties: false
                http:
                  type: object
                  required:
                    - service
                    - path
                  properties:
                    service:
                      type: string
                      minLength: 1
                    path:
                      type: string
                      minLength: 1
                    method:
                      enum:
                        - GET
                        - POST
                        - PUT
                        - PATCH
                        - DELETE
                    idempotent:
                      type: boolean
                    timeoutSeconds:
                      type: number
                      exclusiveMinimum: 0
                      maximum: 86400
                    query:
                      type: array
                      items:
                        type: string
                        minLength: 1
                    body:
                      type: string
                      minLength: 1
                    encoding:
                      enum:
                        - json
                        - form
                  additionalProperties: false
              additionalProperties: false
      security:
        - adminToken: []
      responses:
        "200":
          description: Default Response
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Publication"
        "201":
          description: Default Response
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Publication"
        4XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        5XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /admin/tools/{name}:
    get:
      operationId: getAdminToolsByName
      summary: Read a tool's default version and its history
      tags:
        - registry
      parameters:
        - schema:
            type: string
          in: path
          name: name
          required: true
      security:
        - adminToken: []
        - readToken: []
      responses:
        "200":
          description: Default Response
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Tool"
        4XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        5XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /admin/tools/{name}/versions/{version}:
    get:
      operationId: getAdminToolsByNameVersionsByVersion
      summary: Read one version
      tags:
        - registry
      parameters:
        - schema:
            type: string
          in: path
          name: name
          required: true
        - schema:
            type: string
          in: path
          name: version
          required: true
      security:
        - adminToken: []
        - readToken: []
      responses:
        "200":
          description: Default Response
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ToolVersion"
        4XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        5XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
    delete:
      operationId: deleteAdminToolsByNameVersionsByVersion
      summary: Retire a version
      tags:
        - registry
      parameters:
        - schema:
            type: string
          in: path
          name: name
          required: true
        - schema:
            type: string
          in: path
          name: version
          required: true
      security:
        - adminToken: []
      responses:
        "200":
          description: Default Response
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ToolVersion"
        4XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        5XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /admin/tools/{name}/diff:
    get:
      operationId: getAdminToolsByNameDiff
      summary: Compare two versions
      tags:
        - registry
      parameters:
        - schema:
            type: string
          in: query
          name: from
          required: true
        - schema:
            type: string
          in: query
          name: to
          required: true
        - schema:
            type: string
          in: path
          name: name
          required: true
      security:
        - adminToken: []
        - readToken: []
      responses:
        "200":
          description: Default Response
          content:
            application/json:
              schema:
                type: object
                required:
                  - name
                  - from
                  - to
                  - breaking
                  - changes
                  - fields
                properties:
                  name:
                    type: string
                  from:
                    type: string
                  to:
                    type: string
                  breaking:
                    type: boolean
                  changes:
                    type: array
                    items:
                      type: object
                      required:
                        - path
                        - kind
                        - message
                      properties:
                        path:
                          type: string
                        kind:
                          enum:
                            - narrowing
                            - widening
                            - undecided
                            - annotation
                        message:
                          type: string
                  fields:
                    type: array
                    items:
                      type: object
                      required:
                        - field
                      properties:
                        field:
                          type: string
                        from: {}
                        to: {}
                    description: The members other than `parameters` that differ, such as `rules`.
        4XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        5XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /admin/tools/{name}/versions/{version}/restore:
    post:
      operationId: postAdminToolsByNameVersionsByVersionRestore
      summary: Restore a retired version
      tags:
        - registry
      parameters:
        - schema:
            type: string
          in: path
          name: name
          required: true
        - schema:
            type: string
          in: path
          name: version
          required: true
      security:
        - adminToken: []
      responses:
        "200":
          description: Default Response
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ToolVersion"
        4XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        5XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /admin/keys:
    get:
      operationId: getAdminKeys
      summary: List keys, without their secrets
      tags:
        - keys
      parameters:
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: Default 100.
        - schema:
            type: string
            maxLength: 300
          in: query
          name: after
          required: false
          description: The `next` of the page before.
      security:
        - adminToken: []
        - readToken: []
      responses:
        "200":
          description: Default Response
          content:
            application/json:
              schema:
                type: object
                required:
                  - data
                  - has_more
                properties:
                  data:
                    type: array
                    items:
                      $ref: "#/components/schemas/Key"
                  has_more:
                    type: boolean
                  next:
                    type: string
        4XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        5XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
    post:
      operationId: postAdminKeys
      summary: Create a key
      tags:
        - keys
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required:
                - name
              properties:
                name:
                  type: string
                  minLength: 1
                  maxLength: 128
                mode:
                  enum:
                    - enforce
                    - observe
                maxAttempts:
                  type: integer
                  minimum: 1
                  maximum: 9007199254740991
                onExhausted:
                  enum:
                    - error
                    - message
                repair:
                  type: boolean
                usage:
                  enum:
                    - billed
                    - delivered
                loops:
                  type: object
                  properties:
                    warnAt:
                      type: integer
                      minimum: 1
                      maximum: 9007199254740991
                    stopAt:
                      type: integer
                      minimum: 1
                      maximum: 9007199254740991
                  additionalProperties: false
                tools:
                  type: array
                  items:
                    type: string
                    minLength: 1
                inject:
                  type: array
                  items:
                    type: string
                    minLength: 1
                context:
                  type: object
                  additionalProperties: {}
                trustContext:
                  type: boolean
                limits:
                  type: object
                  properties:
                    requestsPerMinute:
                      type: integer
                      minimum: 1
                      maximum: 9007199254740991
                    tokensPerDay:
                      type: integer
                      minimum: 1
                      maximum: 9007199254740991
                    requestsPerMinutePerUser:
                      type: integer
                      minimum: 1
                      maximum: 9007199254740991
                    tokensPerDayPerUser:
                      type: integer
                      minimum: 1
                      maximum: 9007199254740991
                    requestsPerMinutePerConversation:
                      type: integer
                      minimum: 1
                      maximum: 9007199254740991
                    tokensPerConversation:
                      type: integer
                      minimum: 1
                      maximum: 9007199254740991
                  additionalProperties: false
              additionalProperties: false
      security:
        - adminToken: []
      responses:
        "201":
          description: Default Response
          content:
            application/json:
              schema:
                type: object
                required:
                  - key
                  - id
                  - source
                  - name
                  - warnings
                properties:
                  key:
                    type: string
                    description: The secret. It is never shown again.
                  id:
                    type: string
                  source:
                    enum:
                      - file
                      - api
                  created_at:
                    type: string
                  name:
                    type: string
                    minLength: 1
                    maxLength: 128
                  mode:
                    enum:
                      - enforce
                      - observe
                  maxAttempts:
                    type: integer
                    minimum: 1
                    maximum: 9007199254740991
                  onExhausted:
                    enum:
                      - error
                      - message
                  repair:
                    type: boolean
                  usage:
                    enum:
                      - billed
                      - delivered
                  loops:
                    type: object
                    properties:
                      warnAt:
                        type: integer
                        minimum: 1
                        maximum: 9007199254740991
                      stopAt:
                        type: integer
                        minimum: 1
                        maximum: 9007199254740991
                    additionalProperties: false
                  tools:
                    type: array
                    items:
                      type: string
                      minLength: 1
                  inject:
                    type: array
                    items:
                      type: string
                      minLength: 1
                  context:
                    type: object
                    additionalProperties: {}
                  trustContext:
                    type: boolean
                  limits:
                    type: object
                    properties:
                      requestsPerMinute:
                        type: integer
                        minimum: 1
                        maximum: 9007199254740991
                      tokensPerDay:
                        type: integer
                        minimum: 1
                        maximum: 9007199254740991
                      requestsPerMinutePerUser:
                        type: integer
                        minimum: 1
                        maximum: 9007199254740991
                      tokensPerDayPerUser:
                        type: integer
                        minimum: 1
                        maximum: 9007199254740991
                      requestsPerMinutePerConversation:
                        type: integer
                        minimum: 1
                        maximum: 9007199254740991
                      tokensPerConversation:
                        type: integer
                        minimum: 1
                        maximum: 9007199254740991
                    additionalProperties: false
                  warnings:
                    type: array
                    items:
                      type: string
                    description: What may keep the key from working as meant.
        4XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        5XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /admin/keys/{name}:
    delete:
      operationId: deleteAdminKeysByName
      summary: Revoke a key
      tags:
        - keys
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 128
          in: path
          name: name
          required: true
      security:
        - adminToken: []
      responses:
        "200":
          description: Default Response
          content:
            application/json:
              schema:
                type: object
                required:
                  - name
                  - revoked
                properties:
                  name:
                    type: string
                  revoked:
                    type: boolean
        4XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        5XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /admin/approvals:
    get:
      operationId: getAdminApprovals
      summary: List approvals, newest first
      tags:
        - approvals
      parameters:
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: Default 100.
        - schema:
            type: string
            maxLength: 300
          in: query
          name: after
          required: false
          description: The `next` of the page before.
        - schema:
            enum:
              - pending
              - approved
              - denied
              - used
              - expired
          in: query
          name: status
          required: false
      security:
        - adminToken: []
        - readToken: []
      responses:
        "200":
          description: Default Response
          content:
            application/json:
              schema:
                type: object
                required:
                  - data
                  - has_more
                properties:
                  data:
                    type: array
                    items:
                      $ref: "#/components/schemas/Approval"
                  has_more:
                    type: boolean
                  next:
                    type: string
        4XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        5XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /admin/approvals/{id}:
    get:
      operationId: getAdminApprovalsById
      summary: Read an approval
      tags:
        - approvals
      parameters:
        - schema:
            type: string
            maxLength: 100
          in: path
          name: id
          required: true
      security:
        - adminToken: []
        - readToken: []
      responses:
        "200":
          description: Default Response
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Approval"
        4XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        5XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /admin/approvals/{id}/approve:
    post:
      operationId: postAdminApprovalsByIdApprove
      summary: Approve held calls
      tags:
        - approvals
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                by:
                  type: string
                  minLength: 1
                  maxLength: 200
                  description: Who decided. Default "admin".
                reason:
                  type: string
                  maxLength: 2000
                  description: The model is told the reason for a denial.
              additionalProperties: false
      parameters:
        - schema:
            type: string
            maxLength: 100
          in: path
          name: id
          required: true
      security:
        - adminToken: []
      responses:
        "200":
          description: Default Response
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Approval"
        4XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        5XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /admin/approvals/{id}/deny:
    post:
      operationId: postAdminApprovalsByIdDeny
      summary: Deny held calls
      tags:
        - approvals
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                by:
                  type: string
                  minLength: 1
                  maxLength: 200
                  description: Who decided. Default "admin".
                reason:
                  type: string
                  maxLength: 2000
                  description: The model is told the reason for a denial.
              additionalProperties: false
      parameters:
        - schema:
            type: string
            maxLength: 100
          in: path
          name: id
          required: true
      security:
        - adminToken: []
      responses:
        "200":
          description: Default Response
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Approval"
        4XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        5XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /admin/token:
    get:
      operationId: getAdminToken
      summary: Tell whether the token is the read-only one
      tags:
        - operations
      security:
        - adminToken: []
        - readToken: []
      responses:
        "200":
          description: Default Response
          content:
            application/json:
              schema:
                type: object
                required:
                  - read_only
                properties:
                  read_only:
                    type: boolean
        4XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        5XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /admin/tools/{name}/check:
    post:
      operationId: postAdminToolsByNameCheck
      summary: Check a call as any caller, with no model
      tags:
        - registry
      description: The tool's `verify` service is asked only for the admin token.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required:
                - arguments
              properties:
                arguments:
                  description: An object, or the text that a model wrote.
                version:
                  type: string
                  description: An exact version. Absent means the default one.
                caller:
                  type: object
                  properties:
                    role:
                      type: string
                  additionalProperties: true
                  description: The `caller` of roles, rules and bindings.
              additionalProperties: false
      parameters:
        - schema:
            type: string
          in: path
          name: name
          required: true
      security:
        - adminToken: []
        - readToken: []
      responses:
        "200":
          description: Default Response
          content:
            application/json:
              schema:
                type: object
                required:
                  - valid
                  - name
                  - arguments
                  - errors
                  - repairs
                  - needs_approval
                  - skipped
                  - unchecked
                properties:
                  valid:
                    type: boolean
                  name:
                    type: string
                  version:
                    type: string
                  arguments:
                    description: As the app would get them, in the form that they came in.
                  errors:
                    type: array
                    items:
                      type: object
                      required:
                        - path
                        - keyword
                        - message
                      properties:
                        path:
                          type: string
                        keyword:
                          type: string
                        message:
                          type: string
                  repairs:
                    type: array
                    items:
                      type: string
                  needs_approval:
                    type: boolean
                  skipped:
                    type: boolean
                  unchecked:
                    type: array
                    items:
                      type: string
                    description: The `grounded` pointers, which only a conversation can check, and
                      `verify` if it was not asked.
        4XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        5XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /admin/requests:
    get:
      operationId: getAdminRequests
      summary: List requests, newest first
      tags:
        - audit
      description: A long search may give a short or empty page. Go on from `next`
        while `has_more` is true.
      parameters:
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: Default 100.
        - schema:
            type: string
            maxLength: 300
          in: query
          name: after
          required: false
          description: The `next` of the page before.
        - schema:
            type: string
          in: query
          name: since
          required: false
          description: Requests that began at or after a time such as
            2026-05-01T09:00:00Z, or an age such as 30m, 24h or 7d.
        - schema:
            type: string
          in: query
          name: until
          required: false
          description: Requests that began before a time such as 2026-05-01T09:00:00Z, or
            an age such as 30m, 24h or 7d.
        - schema:
            enum:
              - passed
              - repaired
              - reprompted
              - refused
              - held
              - failed
              - cancelled
          in: query
          name: outcome
          required: false
        - schema:
            enum:
              - enforce
              - observe
          in: query
          name: mode
          required: false
        - schema:
            enum:
              - chat
              - responses
              - messages
          in: query
          name: protocol
          required: false
        - schema:
            type: string
          in: query
          name: key
          required: false
          description: A key's name.
        - schema:
            type: string
          in: query
          name: model
          required: false
          description: The model that was asked for, or one that answered.
        - schema:
            type: string
          in: query
          name: error
          required: false
          description: An error code, or `provider_error`.
        - schema:
            type: string
          in: query
          name: approval
          required: false
          description: An approval's id.
        - schema:
            type: string
          in: query
          name: tool
          required: false
          description: A tool that was called in any attempt. `(unknown)` finds invented
            names.
        - schema:
            type: string
          in: query
          name: field
          required: false
          description: A field with a fault, such as `/amount`.
        - schema:
            type: string
          in: query
          name: keyword
          required: false
          description: A fault's keyword, such as `required`.
        - schema:
            type: string
          in: query
          name: repair
          required: false
          description: A kind of repair, such as `trailing_comma`.
      security:
        - adminToken: []
        - readToken: []
      responses:
        "200":
          description: Default Response
          content:
            application/json:
              schema:
                type: object
                required:
                  - data
                  - has_more
                properties:
                  data:
                    type: array
                    items:
                      $ref: "#/components/schemas/Request"
                  has_more:
                    type: boolean
                  next:
                    type: string
        4XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        5XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /admin/requests/follow:
    get:
      operationId: getAdminRequestsFollow
      summary: List the requests that have ended since the last call, oldest first
      tags:
        - audit
      description: Start without `after`, which gives only a `next`. Then poll with
        the latest `next`.
      parameters:
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: Default 100.
        - schema:
            type: string
          in: query
          name: after
          required: false
          description: The last `next`.
        - schema:
            enum:
              - passed
              - repaired
              - reprompted
              - refused
              - held
              - failed
              - cancelled
          in: query
          name: outcome
          required: false
        - schema:
            enum:
              - enforce
              - observe
          in: query
          name: mode
          required: false
        - schema:
            enum:
              - chat
              - responses
              - messages
          in: query
          name: protocol
          required: false
        - schema:
            type: string
          in: query
          name: key
          required: false
          description: A key's name.
        - schema:
            type: string
          in: query
          name: model
          required: false
          description: The model that was asked for, or one that answered.
        - schema:
            type: string
          in: query
          name: error
          required: false
          description: An error code, or `provider_error`.
        - schema:
            type: string
          in: query
          name: approval
          required: false
          description: An approval's id.
        - schema:
            type: string
          in: query
          name: tool
          required: false
          description: A tool that was called in any attempt. `(unknown)` finds invented
            names.
        - schema:
            type: string
          in: query
          name: field
          required: false
          description: A field with a fault, such as `/amount`.
        - schema:
            type: string
          in: query
          name: keyword
          required: false
          description: A fault's keyword, such as `required`.
        - schema:
            type: string
          in: query
          name: repair
          required: false
          description: A kind of repair, such as `trailing_comma`.
      security:
        - adminToken: []
        - readToken: []
      responses:
        "200":
          description: Default Response
          content:
            application/json:
              schema:
                type: object
                required:
                  - data
                  - has_more
                properties:
                  data:
                    type: array
                    items:
                      $ref: "#/components/schemas/Request"
                  has_more:
                    type: boolean
                  next:
                    type: string
        4XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        5XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /admin/requests/{id}:
    get:
      operationId: getAdminRequestsById
      summary: Read a request and its attempts
      tags:
        - audit
      parameters:
        - schema:
            type: string
            maxLength: 100
          in: path
          name: id
          required: true
          description: Its `x-callgate-request-id`.
      security:
        - adminToken: []
        - readToken: []
      responses:
        "200":
          description: Default Response
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Request"
        4XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        5XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /admin/changes:
    get:
      operationId: getAdminChanges
      summary: List changes to tools and keys, and decisions on approvals, newest first
      tags:
        - audit
      parameters:
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: Default 100.
        - schema:
            type: string
            maxLength: 300
          in: query
          name: after
          required: false
          description: The `next` of the page before.
      security:
        - adminToken: []
        - readToken: []
      responses:
        "200":
          description: Default Response
          content:
            application/json:
              schema:
                type: object
                required:
                  - data
                  - has_more
                properties:
                  data:
                    type: array
                    items:
                      type: object
                      required:
                        - id
                        - time
                        - action
                        - subject
                      properties:
                        id:
                          type: string
                        time:
                          type: string
                        action:
                          type: string
                        subject:
                          type: string
                        by:
                          type: string
                  has_more:
                    type: boolean
                  next:
                    type: string
        4XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        5XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /admin/stats:
    get:
      operationId: getAdminStats
      summary: Read validity, repairs and corrections over time, by tool, model and
        field
      tags:
        - audit
      description: The range is the last 24 hours unless given, and is widened to
        whole steps.
      parameters:
        - schema:
            type: string
          in: query
          name: since
          required: false
          description: Requests that began at or after a time such as
            2026-05-01T09:00:00Z, or an age such as 30m, 24h or 7d.
        - schema:
            type: string
          in: query
          name: until
          required: false
          description: Requests that began before a time such as 2026-05-01T09:00:00Z, or
            an age such as 30m, 24h or 7d.
        - schema:
            type: string
            minLength: 1
          in: query
          name: tool
          required: false
        - schema:
            type: string
          in: query
          name: model
          required: false
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: Rows in each table. Default 50.
      security:
        - adminToken: []
        - readToken: []
      responses:
        "200":
          description: Default Response
          content:
            application/json:
              schema:
                type: object
                required:
                  - step_seconds
                  - totals
                  - series
                  - tools
                  - models
                  - fields
                  - dropped
                properties:
                  step_seconds:
                    type: integer
                  totals:
                    type: object
                    required:
                      - requests
                      - outcomes
                      - calls
                      - faulty_calls
                      - repaired_calls
                      - first_try
                      - repairs
                      - corrections
                      - correction_tokens
                    properties:
                      requests:
                        type: integer
                        description: For a tool, the requests in which it was called.
                      outcomes:
                        type: object
                        additionalProperties:
                          type: integer
                      calls:
                        type: integer
                        description: In every attempt.
                      faulty_calls:
                        type: integer
                      repaired_calls:
                        type: integer
                      first_try:
                        type: object
                        required:
                          - calls
                          - valid
                          - validity
                        properties:
                          calls:
                            type: integer
                            description: Calls in first attempts.
                          valid:
                            type: integer
                            description: Those with no fault that needed no repair.
                          validity:
                            anyOf:
                              - type: number
                              - type: "null"
                            description: From 0 to 1; null without calls.
                      repairs:
                        type: object
                        additionalProperties:
                          type: integer
                      corrections:
                        type: integer
                        description: Times that the model was asked again.
                      correction_tokens:
                        $ref: "#/components/schemas/Tokens"
                      tokens:
                        $ref: "#/components/schemas/Tokens"
                  series:
                    type: array
                    items:
                      type: object
                      required:
                        - time
                        - requests
                        - outcomes
                        - calls
                        - faulty_calls
                        - repaired_calls
                        - first_try
                        - repairs
                        - corrections
                        - correction_tokens
                      properties:
                        time:
                          type: string
                        requests:
                          type: integer
                          description: For a tool, the requests in which it was called.
                        outcomes:
                          type: object
                          additionalProperties:
                            type: integer
                        calls:
                          type: integer
                          description: In every attempt.
                        faulty_calls:
                          type: integer
                        repaired_calls:
                          type: integer
                        first_try:
                          type: object
                          required:
                            - calls
                            - valid
                            - validity
                          properties:
                            calls:
                              type: integer
                              description: Calls in first attempts.
                            valid:
                              type: integer
                              description: Those with no fault that needed no repair.
                            validity:
                              anyOf:
                                - type: number
                                - type: "null"
                              description: From 0 to 1; null without calls.
                        repairs:
                          type: object
                          additionalProperties:
                            type: integer
                        corrections:
                          type: integer
                          description: Times that the model was asked again.
                        correction_tokens:
                          $ref: "#/components/schemas/Tokens"
                        tokens:
                          $ref: "#/components/schemas/Tokens"
                    description: Every step, oldest first.
                  tools:
                    type: array
                    items:
                      type: object
                      required:
                        - tool
                        - requests
                        - outcomes
                        - calls
                        - faulty_calls
                        - repaired_calls
                        - first_try
                        - repairs
                        - corrections
                        - correction_tokens
                      properties:
                        tool:
                          type: string
                        requests:
                          type: integer
                          description: For a tool, the requests in which it was called.
                        outcomes:
                          type: object
                          additionalProperties:
                            type: integer
                        calls:
                          type: integer
                          description: In every attempt.
                        faulty_calls:
                          type: integer
                        repaired_calls:
                          type: integer
                        first_try:
                          type: object
                          required:
                            - calls
                            - valid
                            - validity
                          properties:
                            calls:
                              type: integer
                              description: Calls in first attempts.
                            valid:
                              type: integer
                              description: Those with no fault that needed no repair.
                            validity:
                              anyOf:
                                - type: number
                                - type: "null"
                              description: From 0 to 1; null without calls.
                        repairs:
                          type: object
                          additionalProperties:
                            type: integer
                        corrections:
                          type: integer
                          description: Times that the model was asked again.
                        correction_tokens:
                          $ref: "#/components/schemas/Tokens"
                        tokens:
                          $ref: "#/components/schemas/Tokens"
                    description: Most faulty calls first.
                  models:
                    type: array
                    items:
                      type: object
                      required:
                        - model
                        - requests
                        - outcomes
                        - calls
                        - faulty_calls
                        - repaired_calls
                        - first_try
                        - repairs
                        - corrections
                        - correction_tokens
                      properties:
                        model:
                          type: string
                        requests:
                          type: integer
                          description: For a tool, the requests in which it was called.
                        outcomes:
                          type: object
                          additionalProperties:
                            type: integer
                        calls:
                          type: integer
                          description: In every attempt.
                        faulty_calls:
                          type: integer
                        repaired_calls:
                          type: integer
                        first_try:
                          type: object
                          required:
                            - calls
                            - valid
                            - validity
                          properties:
                            calls:
                              type: integer
                              description: Calls in first attempts.
                            valid:
                              type: integer
                              description: Those with no fault that needed no repair.
                            validity:
                              anyOf:
                                - type: number
                                - type: "null"
                              description: From 0 to 1; null without calls.
                        repairs:
                          type: object
                          additionalProperties:
                            type: integer
                        corrections:
                          type: integer
                          description: Times that the model was asked again.
                        correction_tokens:
                          $ref: "#/components/schemas/Tokens"
                        tokens:
                          $ref: "#/components/schemas/Tokens"
                    description: Most faulty calls first.
                  fields:
                    type: array
                    items:
                      type: object
                      required:
                        - field
                        - count
                        - keywords
                        - advice
                      properties:
                        tool:
                          type: string
                          description: Absent for faults of a reply as a whole.
                        field:
                          type: string
                        count:
                          type: integer
                        keywords:
                          type: object
                          additionalProperties:
                            type: integer
                        advice:
                          type: array
                          items:
                            type: object
                            required:
                              - rule
                              - message
                              - fix
                            properties:
                              rule:
                                type: string
                              message:
                                type: string
                              fix:
                                type: string
                          description: The linter's findings for this field. Empty for a tool that is not
                            registered.
                    description: Most faults first.
                  dropped:
                    type: integer
                    description: Audit records that were never saved. The figures still count them.
        4XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        5XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /metrics:
    get:
      operationId: getMetrics
      summary: Read metrics in the Prometheus text format
      tags:
        - operations
      security:
        - adminToken: []
        - readToken: []
      responses:
        "200":
          description: The metrics.
          content:
            text/plain:
              schema:
                type: string
        4XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        5XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /healthz:
    get:
      operationId: getHealthz
      summary: The process is up
      tags:
        - operations
      security: []
      responses:
        "200":
          description: Default Response
          content:
            application/json:
              schema:
                type: object
                required:
                  - status
                properties:
                  status:
                    type: string
        4XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        5XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /readyz:
    get:
      operationId: getReadyz
      summary: The store answers, and the process is not shutting down
      tags:
        - operations
      security: []
      responses:
        "200":
          description: Default Response
          content:
            application/json:
              schema:
                type: object
                required:
                  - status
                  - registry
                properties:
                  status:
                    enum:
                      - ready
                      - draining
                      - store_unavailable
                  registry:
                    enum:
                      - ok
                      - stale
                    description: "`stale`: a bad edit to the tool files is not in force."
        "503":
          description: Default Response
          content:
            application/json:
              schema:
                type: object
                required:
                  - status
                  - registry
                properties:
                  status:
                    enum:
                      - ready
                      - draining
                      - store_unavailable
                  registry:
                    enum:
                      - ok
                      - stale
                    description: "`stale`: a bad edit to the tool files is not in force."
        4XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        5XX:
          description: Callgate's own error.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /v1/chat/completions:
    post:
      operationId: postChatCompletions
      summary: OpenAI's Chat Completions, with every call checked
      tags:
        - gate
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required:
                - messages
              properties:
                model:
                  type: string
                messages:
                  type: array
                  items:
                    type: object
                    properties: {}
                tools:
                  type: array
                  items:
                    type: object
                    properties: {}
                stream:
                  type: boolean
      parameters:
        - schema:
            type: string
          in: header
          name: x-callgate-tools
          required: false
          description: Toolsets, names, pins, `*` or `none`, with commas.
        - schema:
            type: string
          in: header
          name: x-callgate-context
          required: false
          description: A JSON object, for a key with `trustContext`.
        - schema:
            type: string
          in: header
          name: x-callgate-conversation
          required: false
          description: Names the conversation, for its limits.
      security:
        - key: []
        - {}
      responses:
        "200":
          description: The provider's answer, in its own shape.
          content:
            application/json:
              schema:
                type: object
                properties: {}
                additionalProperties: true
            text/event-stream:
              schema:
                type: object
                required:
                  - data
                properties:
                  event:
                    type: string
                  data:
                    type: string
        4XX:
          description: An `Error`, or the provider's own error.
          content:
            "*/*":
              schema: {}
        5XX:
          description: An `Error`, or the provider's own error.
          content:
            "*/*":
              schema: {}
  /v1/responses:
    post:
      operationId: postResponses
      summary: OpenAI's Responses, with every call checked
      tags:
        - gate
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                model:
                  type: string
                input:
                  anyOf:
                    - type: string
                    - type: array
                      items:
                        type: object
                        properties: {}
                tools:
                  type: array
                  items:
                    type: object
                    properties: {}
                stream:
                  type: boolean
      parameters:
        - schema:
            type: string
          in: header
          name: x-callgate-tools
          required: false
          description: Toolsets, names, pins, `*` or `none`, with commas.
        - schema:
            type: string
          in: header
          name: x-callgate-context
          required: false
          description: A JSON object, for a key with `trustContext`.
        - schema:
            type: string
          in: header
          name: x-callgate-conversation
          required: false
          description: Names the conversation, for its limits.
      security:
        - key: []
        - {}
      responses:
        "200":
          description: The provider's answer, in its own shape.
          content:
            application/json:
              schema:
                type: object
                properties: {}
                additionalProperties: true
            text/event-stream:
              schema:
                type: object
                required:
                  - data
                properties:
                  event:
                    type: string
                  data:
                    type: string
        4XX:
          description: An `Error`, or the provider's own error.
          content:
            "*/*":
              schema: {}
        5XX:
          description: An `Error`, or the provider's own error.
          content:
            "*/*":
              schema: {}
  /v1/responses/input_tokens:
    post:
      operationId: postResponsesInputTokens
      summary: Count tokens, with the tools that would be injected
      tags:
        - gate
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                model:
                  type: string
                input:
                  anyOf:
                    - type: string
                    - type: array
                      items:
                        type: object
                        properties: {}
                tools:
                  type: array
                  items:
                    type: object
                    properties: {}
                stream:
                  type: boolean
      parameters:
        - schema:
            type: string
          in: header
          name: x-callgate-tools
          required: false
          description: Toolsets, names, pins, `*` or `none`, with commas.
        - schema:
            type: string
          in: header
          name: x-callgate-context
          required: false
          description: A JSON object, for a key with `trustContext`.
        - schema:
            type: string
          in: header
          name: x-callgate-conversation
          required: false
          description: Names the conversation, for its limits.
      security:
        - key: []
        - {}
      responses:
        "200":
          description: The provider's answer, in its own shape.
          content:
            application/json:
              schema:
                type: object
                properties: {}
                additionalProperties: true
        4XX:
          description: An `Error`, or the provider's own error.
          content:
            "*/*":
              schema: {}
        5XX:
          description: An `Error`, or the provider's own error.
          content:
            "*/*":
              schema: {}
  /v1/messages:
    post:
      operationId: postMessages
      summary: Anthropic's Messages, with every call checked
      tags:
        - gate
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required:
                - messages
              properties:
                model:
                  type: string
                messages:
                  type: array
                  items:
                    type: object
                    properties: {}
                tools:
                  type: array
                  items:
                    type: object
                    properties: {}
                stream:
                  type: boolean
      parameters:
        - schema:
            type: string
          in: header
          name: x-callgate-tools
          required: false
          description: Toolsets, names, pins, `*` or `none`, with commas.
        - schema:
            type: string
          in: header
          name: x-callgate-context
          required: false
          description: A JSON object, for a key with `trustContext`.
        - schema:
            type: string
          in: header
          name: x-callgate-conversation
          required: false
          description: Names the conversation, for its limits.
      security:
        - key: []
        - {}
      responses:
        "200":
          description: The provider's answer, in its own shape.
          content:
            application/json:
              schema:
                type: object
                properties: {}
                additionalProperties: true
            text/event-stream:
              schema:
                type: object
                required:
                  - data
                properties:
                  event:
                    type: string
                  data:
                    type: string
        4XX:
          description: An `Error`, or the provider's own error.
          content:
            "*/*":
              schema: {}
        5XX:
          description: An `Error`, or the provider's own error.
          content:
            "*/*":
              schema: {}
  /v1/messages/count_tokens:
    post:
      operationId: postMessagesCountTokens
      summary: Count tokens, with the tools that would be injected
      tags:
        - gate
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required:
                - messages
              properties:
                model:
                  type: string
                messages:
                  type: array
                  items:
                    type: object
                    properties: {}
                tools:
                  type: array
                  items:
                    type: object
                    properties: {}
                stream:
                  type: boolean
      parameters:
        - schema:
            type: string
          in: header
          name: x-callgate-tools
          required: false
          description: Toolsets, names, pins, `*` or `none`, with commas.
        - schema:
            type: string
          in: header
          name: x-callgate-context
          required: false
          description: A JSON object, for a key with `trustContext`.
        - schema:
            type: string
          in: header
          name: x-callgate-conversation
          required: false
          description: Names the conversation, for its limits.
      security:
        - key: []
        - {}
      responses:
        "200":
          description: The provider's answer, in its own shape.
          content:
            application/json:
              schema:
                type: object
                properties: {}
                additionalProperties: true
        4XX:
          description: An `Error`, or the provider's own error.
          content:
            "*/*":
              schema: {}
        5XX:
          description: An `Error`, or the provider's own error.
          content:
            "*/*":
              schema: {}
tags:
  - name: gate
    description: Requests to a model, with every tool call checked.
  - name: tools
    description: The registered tools, as an app sees them.
  - name: models
    description: The providers' models.
  - name: registry
    description: Publishing, reading and retiring versions of tools.
  - name: keys
    description: The apps' keys.
  - name: approvals
    description: Calls that wait for a person.
  - name: audit
    description: Past requests and changes, and their statistics.
  - name: operations
    description: Health, metrics and tokens.
