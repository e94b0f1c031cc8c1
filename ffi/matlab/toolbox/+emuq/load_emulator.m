function em = load_emulator(file, varargin)
    % LOAD_EMULATOR  Read an emulator that any emuq language saved.
    %   EM = emuq.load_emulator(FILE) checks the whole file first. The options 'inputs' and
    %   'outputs' give names, in place of any that the file holds.
    %
    %   See also emuq.save_emulator.
    chosen = emuq.internal.options(struct('inputs', [], 'outputs', []), varargin);
    [stream, reason] = fopen(emuq.internal.text('file', file), 'r');
    if stream < 0
        error('emuq:file', 'file %s cannot be read: %s', file, reason);
    end
    bytes = uint8(fread(stream, Inf, '*uint8'));
    fclose(stream);
    info = emuq_gateway('load_size', [], bytes);
    if ~any(strcmp(emuq.internal.word('KIND', info.kind), {'gp', 'emulator'})) || ...
       info.precision ~= 64
        error('emuq:file', 'file %s holds no double-precision emulator', file);
    end
    info = emuq_gateway('emulator_describe', bytes);
    inputs = emuq_gateway('emulator_input_names', bytes, info.input_names_size);
    outputs = emuq_gateway('emulator_output_names', bytes, info.output_names_size);
    about.inputs = names_for('inputs', chosen.inputs, inputs, 'x', info.dim);
    about.outputs = names_for('outputs', chosen.outputs, outputs, 'y', info.outputs);
    about.dropped = zeros(1, 0);
    if info.outputs == 1 && strcmp(emuq.internal.form(bytes), 'independent')
        parts = emuq.internal.parts(bytes);
        bytes = parts{1};
    end
    em = emuq.internal.emulator(bytes, about);
end

function names = names_for(name, given, held, letter, count)
    if ~isempty(given)
        names = emuq.internal.names(name, given, count);
    elseif ~isempty(held)
        names = strsplit(held, char(10));
    else
        names = emuq.internal.stand_ins(letter, count);
    end
end
