function [bytes, inputs, outputs] = emulators(em)
    % EMULATORS  The saved bytes of emulators that between them give every output, in order.
    %   EM is one emulator, or a cell array or struct with one for each output.
    if isa(em, 'emuq_object')
        fields = emuq.internal.unpack('em', em, 'emulator');
        [bytes, inputs, outputs] = deal({fields.bytes}, fields.inputs, fields.outputs);
        if strcmp(fields.form, 'independent')
            bytes = emuq.internal.parts(fields.bytes);
        end
        return
    elseif isstruct(em) && isscalar(em)
        outputs = fieldnames(em)';
        em = struct2cell(em);
    else
        if ~iscell(em)
            em = {em};
        end
        outputs = arrayfun(@(k) sprintf('output%d', k), 1:numel(em), 'UniformOutput', false);
    end
    if isempty(em)
        error('emuq:shape', 'em holds no emulator');
    end
    bytes = cell(1, numel(em));
    for k = 1:numel(em)
        fields = emuq.internal.unpack('em', em{k}, 'emulator');
        bytes{k} = fields.bytes;
        if ~isscalar(fields.outputs)
            error('emuq:shape', 'each of several emulators in em must have one output');
        elseif k == 1
            inputs = fields.inputs;
        elseif ~isequal(fields.inputs, inputs)
            error('emuq:name', 'every emulator in em must have the same inputs, in the same order');
        end
    end
end
